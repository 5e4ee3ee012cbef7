"""The page for trainees. It needs no case and shows no real person."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QWidget

from lineament_app.jobs import Lane
from lineament_app.pages.learn.background import Background
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import Segments, button, tip
from lineament_app.widgets.layout import column
from lineament_app.widgets.notices import Notice
from lineament_app.workbench import Workbench

if TYPE_CHECKING:
    from lineament.tutor.lessons import Lesson

SUBTITLES = {
    "Lessons": "Five short lessons. Every face on this page is invented.",
    "Explore": "Move a slider, and Lineament's own methods answer. Everything here is simulated.",
    "Exercises": "Does the probe show the person in the reference, or a look-alike? Both are invented.",
    "Your record": "How often you were right, and whether your confidence was earned.",
}


class LearnPage(Page):
    """Its parts are imported and made when they are first opened, so that the window starts without them."""

    title, icon = "Learn", "graduation-cap"

    def __init__(self, bench: Workbench) -> None:
        from lineament_app.pages.learn.logbook import Logbook

        super().__init__(bench)
        self._lessons: tuple[Lesson, ...] = ()
        self._views: dict[str, QWidget] = {}
        self._stack_of_views = QStackedLayout()
        self.tabs = Segments({name: name for name in SUBTITLES}, "Part")
        self.tabs.chosen.connect(self._open)
        for name, subtitle in SUBTITLES.items():
            self.tabs.buttons[name].setToolTip(tip(subtitle))
        if bench.preferences.learn_part in SUBTITLES:
            self.tabs.select(bench.preferences.learn_part)

        self.logbook, self.fault = Logbook(self, bench.jobs), Notice()
        self.logbook.changed.connect(self._tell_of_fault)
        self.afresh = button(
            "Start a new record", self.logbook.start_afresh, hint="The file is kept, under another name"
        )
        self.fault.add_action(self.afresh)

        self._background, self.stoppage = Background(self, bench.jobs), Notice()
        self._background.stopped.connect(
            lambda cause: self.stoppage.say(f"The pictures were not made. {cause}", "error")
        )
        self.again = button("Try again", self._try_again)
        self.stoppage.add_action(self.again)

        body = column(self.fault, self.stoppage, (self._stack_of_views, 1))
        self.lay_out(SUBTITLES[self.tabs.value], [self.tabs], body)
        bench.jobs.start(Lane.PREVIEW, lambda _: _read_lessons(), self._begin, owner=self)

    @property
    def view(self) -> QWidget:
        return self._views[self.tabs.value]

    def _begin(self, lessons: "tuple[Lesson, ...]") -> None:
        self._lessons = lessons
        self._open(self.tabs.value)

    def _open(self, name: str) -> None:
        self.tabs.select(name)
        self.subtitle.setText(SUBTITLES[name])
        self.bench.prefer(learn_part=name)
        if self._lessons:
            if name not in self._views:
                self._views[name] = self._make(name)
                self._stack_of_views.addWidget(self.view)
            if self.view is not self._stack_of_views.currentWidget():
                self.stoppage.say("")
            self._stack_of_views.setCurrentWidget(self.view)
        if self._uses_record:
            self.logbook.read()
        self._tell_of_fault()

    def _make(self, name: str) -> QWidget:
        if name == "Lessons":
            from lineament_app.pages.learn.lessons import LessonsView

            view = LessonsView(self._background, self._lessons, self.bench.preferences.lesson_step)
            view.stepped.connect(lambda place: self.bench.prefer(lesson_step=place))
            view.finished.connect(lambda: self._open("Explore"))
            return view
        if name == "Explore":
            from lineament_app.pages.learn.explore import ExploreView

            return ExploreView(self._background)
        if name == "Exercises":
            from lineament_app.pages.learn.exercises import ExercisesView

            return ExercisesView(self._background, self.logbook)
        from lineament_app.pages.learn.marks import MarksView

        return MarksView(self.logbook, lambda: self._open("Exercises"))

    def _try_again(self) -> None:
        """Every view asks for what it lacks when it is shown."""
        self.stoppage.say("")
        self.view.hide()
        self.view.show()

    @property
    def _uses_record(self) -> bool:
        return self.tabs.value in ("Exercises", "Your record")

    def _tell_of_fault(self) -> None:
        self.fault.say(self.logbook.fault if self._uses_record else "", "error")
        self.afresh.setVisible(self.logbook.record is None)


def _read_lessons() -> "tuple[Lesson, ...]":
    from lineament.tutor.lessons import lessons

    return lessons()
