"""The page for trainees. It needs no case and shows no real person."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from lineament.learning.lessons import Lesson, lessons
from lineament_app.jobs import Lane
from lineament_app.pages.learn.exercises import ExercisesView
from lineament_app.pages.learn.explore import ExploreView
from lineament_app.pages.learn.lessons import LessonsView
from lineament_app.pages.learn.logbook import Logbook
from lineament_app.pages.learn.marks import MarksView
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import Segments, button, tip
from lineament_app.widgets.layout import column
from lineament_app.widgets.notices import Notice
from lineament_app.workbench import Workbench

SUBTITLES = {
    "Lessons": "Five short lessons. Every face on this page is invented.",
    "Explore": "Move a slider, and Lineament's own methods answer. Everything here is simulated.",
    "Exercises": "Does the probe show the person in the reference, or a look-alike? Both are invented.",
    "Your record": "How often you were right, and whether your confidence was earned.",
}


class LearnPage(Page):
    title, icon = "Learn", "graduation-cap"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._lessons: tuple[Lesson, ...] = ()
        self._views: dict[str, QWidget] = {}
        self._stack_of_views = QStackedLayout()
        self.logbook = Logbook(self, bench.jobs)
        self.logbook.changed.connect(self._tell_of_fault)
        self.tabs = Segments({name: name for name in SUBTITLES}, "Part")
        self.tabs.chosen.connect(self._open)
        for name, subtitle in SUBTITLES.items():
            self.tabs.buttons[name].setToolTip(tip(subtitle))
        self.fault = Notice()
        self.afresh = button(
            "Start a new record", self.logbook.start_afresh, hint="The unreadable file is kept, under another name"
        )
        self.fault.add_action(self.afresh)
        self.lay_out(SUBTITLES["Lessons"], [self.tabs], column(self.fault, (self._stack_of_views, 1)))
        bench.jobs.start(Lane.PREVIEW, lambda _: lessons(), self._begin, owner=self)

    @property
    def view(self) -> QWidget:
        return self._views[self.tabs.value]

    def _begin(self, read: tuple[Lesson, ...]) -> None:
        self._lessons = read
        self._open(self.tabs.value)

    def _open(self, name: str) -> None:
        self.tabs.select(name)
        self.subtitle.setText(SUBTITLES[name])
        if self._lessons:
            if name not in self._views:
                self._views[name] = self._make(name)
                self._stack_of_views.addWidget(self.view)
            self._stack_of_views.setCurrentWidget(self.view)
        if self._uses_record:
            self.logbook.read()
        self._tell_of_fault()

    def _make(self, name: str) -> QWidget:
        jobs = self.bench.jobs
        if name == "Lessons":
            return LessonsView(jobs, self._lessons, lambda: self._open("Explore"))
        if name == "Explore":
            return ExploreView(jobs)
        if name == "Exercises":
            return ExercisesView(jobs, self.logbook)
        return MarksView(self.logbook, lambda: self._open("Exercises"))

    @property
    def _uses_record(self) -> bool:
        return self.tabs.value in ("Exercises", "Your record")

    def _tell_of_fault(self) -> None:
        self.fault.say(self.logbook.fault if self._uses_record else "", "error")
        self.afresh.setVisible(self.logbook.record is None)
