"""Joins the stretches in which one person was followed. A wrong join would mix two people, so doubt parts them."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

from lineament.base.arrays import Floats
from lineament.recognition.crops import crops_of
from lineament.recognition.loading import judge_of_likeness
from lineament.recognition.scoring import similarity
from lineament.video.following import Stretch
from lineament.video.index import Index
from lineament.video.tracks import Track

LONGEST_GAP_S = 3.0
REACH_SIDES, SPEED_SIDES_S = 1.0, 10.0  # how far a face can be from where it was lost, at a brisk walk
MOST_GROWTH = 1.6
MOST_PASSAGES = 8  # of one person; a recording with more is taken to show several
MOST_LOOKS = 200  # kept of each track
TOGETHER_S = 0.5

Passage = list[Stretch]


def tracks_from(stretches: Sequence[Stretch], index: Index) -> tuple[tuple[Track, ...], bool]:
    """The tracks in the order in which they appear, and whether they all seem to be of one person."""
    embedding = cache(_embedding)

    def unlikeness(first: Stretch, second: Stretch) -> float:
        """Below 1 is alike."""
        return _unlikeness(embedding(first), embedding(second))

    passages: list[Passage] = []
    recent: list[Passage] = []
    for stretch in sorted(stretches, key=lambda stretch: min(stretch.boxes_px)):
        start_s = index.times_s[min(stretch.boxes_px)]
        recent = [passage for passage in recent if start_s - index.times_s[_end(passage)] <= LONGEST_GAP_S]
        distances = [
            min(unlikeness(stretch, part) for part in {passage[-1], _best(passage)})
            if _could_go_on(passage[-1], stretch, index)
            else np.inf
            for passage in recent
        ]
        if min(distances, default=np.inf) < 1:
            recent[int(np.argmin(distances))].append(stretch)
        else:
            passages.append([stretch])
            recent.append(passages[-1])
    passages = [passage for passage in passages if _is_confirmed(passage, index)]
    one_person = 0 < len(passages) <= MOST_PASSAGES and all(
        _end(earlier) < min(later[0].boxes_px) and unlikeness(_best(earlier), _best(later)) < 1
        for earlier, later in combinations(passages, 2)
    )
    return _in_order([_track_of(passage) for passage in passages], index), one_person


def _embedding(stretch: Stretch) -> Floats:
    assert stretch.best
    return judge_of_likeness().embed(crops_of([stretch.best]).pictures)[0]


def _unlikeness(first: Floats, second: Floats) -> float:
    """Below 1 only for a likeness that strangers hardly reach. A masked or tiny face shows too little for that."""
    judge = judge_of_likeness()
    assert judge.likeness
    if min(np.linalg.norm(first), np.linalg.norm(second)) < judge.likeness.least_information:
        return np.inf
    score = similarity(first, second, judge.by_cosine, judge.cohort).item()
    return (1 - score) / (1 - judge.likeness.least_score_to_join)


def _best(passage: Passage) -> Stretch:
    return max(passage, key=lambda stretch: stretch.best_quality)


def _end(passage: Passage) -> int:
    return max(passage[-1].boxes_px)


def _could_go_on(earlier: Stretch, later: Stretch, index: Index) -> bool:
    end, start = max(earlier.boxes_px), min(later.boxes_px)
    (*lost_px, lost_side_px), (*found_px, found_side_px) = earlier.boxes_px[end], later.boxes_px[start]
    reach_px = (REACH_SIDES + SPEED_SIDES_S * (index.times_s[start] - index.times_s[end])) * lost_side_px
    near = np.linalg.norm(np.subtract(found_px, lost_px)) <= reach_px
    return bool(start > end and near and 1 / MOST_GROWTH < found_side_px / lost_side_px < MOST_GROWTH)


def _is_confirmed(passage: Passage, index: Index) -> bool:
    """A thing detected only once is a false alarm, unless frames are too few or too far apart for a second look."""
    looks = [look for stretch in passage for look in stretch.looks]
    around_s = index.times_s[max(looks[0].frame - 1, 0) : looks[0].frame + 2]
    return len(looks) > 1 or index.times_s[-1] < TOGETHER_S or np.diff(around_s).max() > TOGETHER_S / 2


def _track_of(passage: Passage) -> Track:
    boxes_px = sorted(item for stretch in passage for item in stretch.boxes_px.items())
    looks = sorted((look for stretch in passage for look in stretch.looks), key=lambda look: -look.quality)
    best = _best(passage).best
    assert best
    frames, places = zip(*boxes_px, strict=True)
    return Track(
        np.array(frames, np.int32), np.array(places, np.float32), tuple(looks[:MOST_LOOKS]), best.photograph.pixels
    )


def _in_order(tracks: list[Track], index: Index) -> tuple[Track, ...]:
    together_s, keys = -np.inf, []
    for track in tracks:
        if index.times_s[track.frames[0]] - together_s > TOGETHER_S:
            together_s = index.times_s[track.frames[0]]
        keys.append((together_s, track.boxes_px[0, 0]))
    return tuple(track for _, track in sorted(zip(keys, tracks, strict=True), key=lambda pair: pair[0]))
