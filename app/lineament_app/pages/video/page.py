"""A case's recordings: watching them, finding the people in them, and taking a probe."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent

from lineament.base.arrays import Rgb
from lineament.base.text import counted
from lineament.case.actions import VIDEO_SEARCHED
from lineament.case.case import Case
from lineament.case.contents import Exhibit
from lineament.progress import Progress
from lineament.video.reading import notes_on
from lineament.video.tracks import MOST_FRAMES, Look, Search
from lineament_app.dialogs.cases import accept_files, ask_for_exhibits, offer_dropped
from lineament_app.jobs import Job, Lane
from lineament_app.pages.page import Page
from lineament_app.pages.video.people import People
from lineament_app.pages.video.player import Player
from lineament_app.pages.video.viewer import Viewer
from lineament_app.sample import add_sample_recording
from lineament_app.widgets.controls import Choice, button
from lineament_app.widgets.layout import Item, row
from lineament_app.widgets.notices import EmptyState
from lineament_app.workbench import Workbench

if TYPE_CHECKING:
    from lineament.video.video import Video


@dataclass(frozen=True, eq=False)
class Loaded:
    label: str
    video: "Video"
    search: Search | None
    most_frames: int  # that the case's calibration covers


class VideoPage(Page):
    title, icon = "Video", "film"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setAcceptDrops(True)
        self._asked: tuple[object, ...] = ()
        self._loaded: Loaded | None = None
        self._thumbnails: Job | None = None
        self.person = 0
        self.viewer, self.people = Viewer(), People(self._use_track, self._search)
        self.viewer.view.track_picked.connect(self._choose)
        self.viewer.reading_changed.connect(self.refresh)
        self.people.person_chosen.connect(lambda person: self._choose(person, go_there=True))
        self.people.frame_chosen.connect(lambda number: self.viewer.player.go_to(number))
        self.people.ticks_changed.connect(self.refresh)
        self.recordings = Choice(name="The recording shown", characters=20)
        self.recordings.chosen.connect(lambda label: bench.choose(video=label))
        self.add_another = button("Add…", self._browse, "plus", hint="Add another recording")
        self.use_frame = button("Use this frame alone", self._use_frame, hint="For a face that the search missed")
        self.add = button("Choose a file…", self._browse, "folder-open")
        self.sample = button("Try an invented one", self._add_sample, hint="Two invented people in a corridor")
        invitation = "Drop a CCTV recording here. Lineament finds the people in it, and ranks their frames by quality."
        self._empty = EmptyState("film", "No recording", invitation, self.add, self.sample, role="drop")
        actions: list[Item] = [self.recordings, self.add_another, self.use_frame]
        body = row((self.viewer, 1), self.people, spacing=12)
        self.lay_out("Choose a person, and their best frames become the probe.", actions, body, self._empty)

    def refresh(self) -> None:
        session = self.bench.session
        exhibit = session.exhibit("video") if session else None
        idle = not self.bench.jobs.busy(Lane.CASEWORK)
        self.sample.setVisible(bool(session and session.is_sample))
        self.sample.setEnabled(idle)
        for action in self.recordings, self.add_another, self.use_frame:
            action.setVisible(exhibit is not None)
        self.display(self.body if exhibit else self._empty)
        if not (session and exhibit):
            return
        self.recordings.offer({each.label: f"{each.label}  {each.name}" for each in session.case.exhibits.all("video")})
        self.recordings.select(exhibit.label)
        asked = (
            exhibit.label,
            session.case.log.latest(VIDEO_SEARCHED, exhibit.label),
            session.case.results.choice.calibration,
        )
        if asked != self._asked:
            self._asked, work = asked, partial(_load, session.case, exhibit.label)
            self.bench.run(Lane.FRAMES, work, self._take, owner=self)
        ready = self._loaded is not None and self._loaded.label == exhibit.label
        self.body.setEnabled(ready)
        self.use_frame.setEnabled(ready and idle)
        if ready and self._loaded:
            self._advise(self._loaded, idle)

    def release(self) -> None:
        self.viewer.attach(None)
        self._loaded = None

    def hideEvent(self, event: QHideEvent) -> None:
        if self._loaded and self.viewer.player.playing:
            self.viewer.player.play_or_pause()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        offer_dropped(self, self.bench, "video", event)

    def _take(self, loaded: Loaded) -> None:
        if not self._loaded or self._loaded.label != loaded.label:
            reading = loaded.search.reading if loaded.search else loaded.video.reading
            self.viewer.attach(Player(self, self.bench.jobs, loaded.video, reading))
        self._loaded = loaded
        self.people.show_people(loaded.search, loaded.video.index)
        # Among several people the choice is the examiner's, so none is made for them.
        self._choose(int(bool(loaded.search and len(loaded.search.tracks) == 1)))

    def _advise(self, loaded: Loaded, idle: bool) -> None:
        people, reading, search = self.people, self.viewer.player.reading, loaded.search
        searching, ticked = loaded.label in self.bench.searching, people.ticked
        stale = search is not None and search.reading != reading
        self.viewer.show_tracks(search, self.person, [look.frame for look in ticked])
        self.viewer.notice.say(" ".join(notes_on(loaded.video.index, reading)), "caution")
        people.search.setVisible(not searching and (stale or not search))
        people.search.setText("Search again" if search else "Search")
        for part in people.frames_heading, people.frames, people.use:
            part.setVisible(self.person > 0)
        people.use.setText(f"Use {counted(len(ticked), 'frame')} as the probe")
        people.use.setEnabled(idle and not (stale or searching) and 0 < len(ticked) <= MOST_FRAMES)
        if searching:
            people.notice.say("Searching for faces. You can watch the recording meanwhile.")
        elif not search:
            people.notice.say("This recording has not been searched for faces.")
        elif stale:
            people.notice.say(f"These were found with {search.reading}. Search again to use your setting.", "caution")
        elif not search.tracks:
            people.notice.say("No face was found. If you see one, go to it and use that frame alone.", "caution")
        elif not self.person:
            people.notice.say("Choose the person in question, here or in the picture.")
        elif len(ticked) > MOST_FRAMES:
            people.notice.say(f"A probe has at most {MOST_FRAMES} frames. Untick some.", "caution")
        elif len(ticked) > loaded.most_frames:
            people.notice.say("This case's calibration gives no likelihood ratio for so many frames.", "caution")
        else:
            people.notice.say("")

    def _choose(self, person: int, go_there: bool = False) -> None:
        loaded = self._loaded
        assert loaded
        self.person = person
        self.people.show_frames(person, loaded.most_frames)
        if self._thumbnails:
            self._thumbnails.cancelled.set()
        if looks := self.people.looks:
            case, post = self.bench.open_session.case, self.bench.jobs.post

            def cut_out(progress: Progress) -> None:
                from lineament.casework.footage import thumbnails

                for look, pixels in thumbnails(case, loaded.label, looks, progress):
                    post(partial(self._show_thumbnail, loaded, look, pixels))

            self._thumbnails = self.bench.jobs.start(Lane.PREVIEW, cut_out, failed=lambda _: None)
            if go_there:
                self.viewer.player.go_to(looks[0].frame)
        self.refresh()

    def _show_thumbnail(self, loaded: Loaded, look: Look, pixels: Rgb) -> None:
        if loaded is self._loaded:
            self.people.show_thumbnail(look, pixels)

    def _browse(self) -> None:
        ask_for_exhibits(self, self.bench, "video")

    def _search(self) -> None:
        assert self._loaded
        self.bench.search_recording(self._loaded.label, self.viewer.player.reading)

    def _add_sample(self) -> None:
        work, search = partial(add_sample_recording, self.bench.open_session.case), self.bench.search_recording
        self.bench.run(Lane.CASEWORK, work, lambda video: search(video.label), title="Making a recording", owner=self)

    def _use_track(self) -> None:
        assert self._loaded
        case, chosen = self.bench.open_session.case, (self._loaded.label, self.person, self.people.ticked)

        def add(progress: Progress) -> Exhibit:
            from lineament.casework.footage import add_track

            return add_track(case, *chosen, progress)

        self._add_probe(add)

    def _use_frame(self) -> None:
        assert self._loaded
        case, label, player = self.bench.open_session.case, self._loaded.label, self.viewer.player
        chosen = player.shown.number if player.shown else 0, player.reading

        def add(progress: Progress) -> Exhibit:
            from lineament.casework.footage import add_single_frame

            return add_single_frame(case, label, *chosen, progress)

        self._add_probe(add)

    def _add_probe(self, add: Callable[[Progress], Exhibit]) -> None:
        bench, session = self.bench, self.bench.open_session

        def show(probe: Exhibit) -> None:
            if session is bench.session:
                bench.show_exhibit(probe)
                bench.page_wanted.emit("Evidence")
                if not session.face(probe.label):
                    bench.find_faces(probe)

        bench.run(Lane.CASEWORK, add, show, title="Taking the probe")


def _load(case: Case, label: str, progress: Progress) -> Loaded:
    from lineament.casework.computing import calibration_in
    from lineament.casework.footage import video_in

    most_frames = calibration_in(case, case.results.choice.calibration, MOST_FRAMES).most_frames
    return Loaded(label, video_in(case, label), case.recordings.search_of(label), most_frames)
