"""A lesson's steps and its question, beside its figure."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from lineament.tutor.lessons import Figure, Lesson, Option
from lineament_app.pages.learn.background import Background
from lineament_app.pages.learn.figures.heads import GuessedFigure, MethodsFigure
from lineament_app.pages.learn.figures.odds import OddsFigure
from lineament_app.pages.learn.figures.perspective import PerspectiveFigure
from lineament_app.pages.learn.figures.threshold import ThresholdFigure
from lineament_app.theme import font
from lineament_app.widgets.controls import Segments, button, label
from lineament_app.widgets.layout import STRETCH, card, clear, column, row, scrolling
from lineament_app.widgets.notices import Notice

FIGURES: dict[Figure, Callable[[Background], QWidget]] = {
    "methods": MethodsFigure,
    "guessed": GuessedFigure,
    "perspective": PerspectiveFigure,
    "threshold": ThresholdFigure,
    "odds": OddsFigure,
}
TEXT_WIDTH_PX = 350


class LessonsView(QWidget):
    stepped = Signal(int)  # the place among all the lessons' steps
    finished = Signal()

    def __init__(self, background: Background, lessons: tuple[Lesson, ...], place: int) -> None:
        super().__init__()
        self._background, self._lessons = background, lessons
        self._places = [(lesson, step) for lesson in lessons for step in range(len(lesson.steps) + 1)]
        self._place = 0
        self.chooser = Segments({lesson: f"{n}  {lesson.title}" for n, lesson in enumerate(lessons, 1)}, "Lesson")
        self.chooser.chosen.connect(lambda lesson: self._go(self._places.index((lesson, 0))))
        self.where, self.heading, self.text = label(role="small"), label(wrap=True), label(wrap=True)
        self.heading.setFont(font(17, strong=True))
        self.text.setFont(font(14))
        self.options: list[QPushButton] = []
        self._choices = column(spacing=6)
        self.notice = Notice()
        self.back = button("Back", lambda: self._go(self._place - 1), hint="The step before")
        self.next = button("Next", lambda: self._go(self._place + 1), role="primary", hint="The step after")
        self._figures: dict[Figure, QWidget] = {}
        self._stage = QStackedWidget()
        reading = column(self.where, self.heading, self.text, self._choices, self.notice, STRETCH, spacing=14)
        left = card((scrolling(reading), 1), row(self.back, STRETCH, self.next), width=TEXT_WIDTH_PX)
        self.setLayout(column(self.chooser, (row(left, (self._stage, 1), spacing=12), 1), spacing=10))
        self._go(place if 0 <= place < len(self._places) else 0)

    @property
    def lesson(self) -> Lesson:
        return self._places[self._place][0]

    @property
    def figure(self) -> QWidget:
        return self._figures[self.lesson.figure]

    def _go(self, place: int) -> None:
        if place == len(self._places):
            self.finished.emit()
            return
        self._place = place
        lesson, step = self._places[place]
        asking = step == len(lesson.steps)
        self.chooser.select(lesson)
        self.where.setText(f"{lesson.title}: step {step + 1} of {len(lesson.steps) + 1}")
        self.heading.setText("Check yourself" if asking else lesson.steps[step].heading)
        self.text.setText(lesson.question.text if asking else lesson.steps[step].text)
        self.notice.say("" if asking else f"Try it. {lesson.steps[step].task}")
        clear(self._choices)
        self.options = [self._offer(option) for option in lesson.question.options] if asking else []
        for before, after in pairwise([self.chooser.buttons[self._lessons[-1]], *self.options, self.back]):
            self.setTabOrder(before, after)
        self.back.setEnabled(place > 0)
        onward = "Go to Explore" if place == len(self._places) - 1 else "Next lesson" if asking else "Next"
        self.next.setText(onward)
        self.next.setAccessibleName(onward)
        if lesson.figure not in self._figures:
            self._figures[lesson.figure] = FIGURES[lesson.figure](self._background)
            self._stage.addWidget(self.figure)
        self._stage.setCurrentWidget(self.figure)
        self.stepped.emit(place)

    def _offer(self, option: Option) -> QPushButton:
        """A button's own text cannot wrap."""
        choice, caption = button("", partial(self._answer, option)), label(option.text, wrap=True)
        choice.setCheckable(True)
        choice.setAccessibleName(option.text)
        choice.setLayout(row(caption, margin=9))
        choice.setFixedHeight(caption.heightForWidth(TEXT_WIDTH_PX - 60) + 18)
        self._choices.addWidget(choice)
        return choice

    def _answer(self, option: Option) -> None:
        for offered, choice in zip(self.lesson.question.options, self.options, strict=True):
            choice.setChecked(offered is option)
        self.notice.say(*((f"Right. {option.why}", "good") if option.right else (f"No. {option.why}", "error")))
