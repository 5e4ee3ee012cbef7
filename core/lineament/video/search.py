"""Finds the faces in a recording, and follows each through it.

A sweep finds a face. It is then followed back to where it came into view, and onward, by matching its patch from frame
to frame; a few times a second it is detected afresh and measured.
"""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from av.video.reformatter import VideoReformatter

from lineament.base.arrays import Rgb
from lineament.base.threads import one_blas_thread
from lineament.face.description import describe_face
from lineament.face.detector import Proposal, overlap
from lineament.face.searching import margin, weigh
from lineament.progress import SILENT, Progress
from lineament.video.following import Follower, Stretch
from lineament.video.index import clock
from lineament.video.joining import tracks_from
from lineament.video.reading import Reading
from lineament.video.sweep import FINEST_PERIOD_S, Sweeper
from lineament.video.tracks import Search
from lineament.video.video import Frame, Video

BACKLOG_S = 2 * FINEST_PERIOD_S  # a face that one sweep misses is found by the next, and followed back
NEW_TRACK_MARGIN = 2.0  # in log odds: each sweep is a further chance of a false alarm
BACKLOG_PIXELS = 130_000_000


def search_video(video: Video, reading: Reading | None = None, progress: Progress = SILENT) -> Search:
    reading, converter = reading or video.reading, VideoReformatter()
    searcher, sound = _Searcher(lambda frame: frame.quick_pixels(reading, converter)), 0
    length = clock(video.index.times_s[-1])[:-4]
    with one_blas_thread():
        for frame in video.frames():
            progress.report(0.97 * frame.number / len(video), f"Finding faces: {clock(frame.time_s)[:-4]} of {length}")
            if not frame.damaged:
                sound += 1
                searcher.take(frame, last=frame.number == len(video) - 1)
        searcher.drop(searcher.followers)
        progress.report(0.97, "Joining the tracks")
        return Search(reading, *tracks_from(searcher.stretches, video.index), damaged_frames=len(video) - sound)


class _Searcher:
    def __init__(self, pixels_of: Callable[[Frame], Rgb]) -> None:
        self.stretches: list[Stretch] = []
        self.followers: list[Follower] = []
        self._pixels_of = pixels_of
        self._sweeper: Sweeper | None = None
        self._backlog: deque[tuple[Frame, list[Stretch]]] = deque()  # with the stretches that hold each

    def take(self, frame: Frame, last: bool) -> None:
        if self.followers or last or not self._sweeper or self._sweeper.is_due(frame.time_s):
            self._examine(frame, self._pixels_of(frame), last)
        self._backlog.append((frame, [follower.stretch for follower in self.followers]))
        most = BACKLOG_PIXELS // (frame.picture.width * frame.picture.height)
        while len(self._backlog) > most or frame.time_s - self._backlog[0][0].time_s > BACKLOG_S:
            self._backlog.popleft()

    def drop(self, followers: Sequence[Follower]) -> None:
        for follower in followers:
            follower.let_go()
        self.followers = [follower for follower in self.followers if follower not in followers]

    def _examine(self, frame: Frame, pixels: Rgb, last: bool) -> None:
        if not (self._sweeper and self._sweeper.fits(pixels)):  # a recorder can change its picture's size
            self.drop(self.followers)
            self._backlog.clear()
            self._sweeper = Sweeper(pixels)
        self.drop([each for each in self.followers if not each.follow(frame.number, pixels, frame.time_s)])
        # Where two faces meet, either follower could leave with the other's.
        self.drop(
            [each for pair in combinations(self.followers, 2) if overlap(pair[0].place, pair[1].place) for each in pair]
        )
        if last or self._sweeper.is_due(frame.time_s):
            for proposal in self._sweeper.proposals(pixels, frame.time_s + (FINEST_PERIOD_S / 2 if last else 0)):
                self._consider(proposal, frame, pixels)

    def _consider(self, proposal: Proposal, frame: Frame, pixels: Rgb) -> None:
        if any(overlap(proposal, follower.place) for follower in self.followers):
            return
        followed = [follower.place for follower in self.followers]
        candidate = weigh(pixels, proposal, followed)
        if margin(pixels, candidate, followed) < NEW_TRACK_MARGIN:
            return
        proposal, face = candidate.proposal, describe_face(pixels, candidate, passes=1)
        stretch = Stretch({frame.number: (*proposal.centre_px.tolist(), proposal.side_px)})  # type: ignore[dict-item]
        stretch.add_look(frame.number, pixels, proposal, face)
        self.stretches.append(stretch)
        self.followers.append(Follower(stretch, proposal, pixels, frame.time_s))
        self._follow_back(Follower(stretch, proposal, pixels, frame.time_s))

    def _follow_back(self, follower: Follower) -> None:
        for frame, others in reversed(self._backlog):
            taken = [box for other in others if (box := other.boxes_px.get(frame.number))]
            if any(overlap(follower.place, Proposal(np.array(box[:2]), box[2], 0, 0)) for box in taken):
                break
            if not follower.follow(frame.number, self._pixels_of(frame), frame.time_s):
                break
            others.append(follower.stretch)
        follower.let_go()
