"""Same or different: two pictures, an answer with a confidence, and then the truth."""

from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from lineament.progress import Progress
from lineament.tutor.feedback import explanation, outcome
from lineament.tutor.marking import CONFIDENCES, Marks
from lineament.tutor.plans import LEVELS, plan_exercise
from lineament.tutor.record import Answer, Verdict
from lineament_app.pages.learn.background import Background, Latest
from lineament_app.pages.learn.logbook import Logbook
from lineament_app.pages.learn.picture import Picture
from lineament_app.widgets.controls import Segments, button, label, tip
from lineament_app.widgets.image_view import Framing
from lineament_app.widgets.layout import STRETCH, card, column, row
from lineament_app.widgets.notices import Notice

if TYPE_CHECKING:
    from lineament.tutor.exercises import Exercise

VERDICTS: dict[Verdict, str] = {"same": "Same person", "different": "Different people", "inconclusive": "Inconclusive"}
CAPTIONS = {  # of the probe and of the picture beside it, once the truth is told
    True: ("Probe: the same person", "A look-alike, filmed the same way"),
    False: ("Probe: a look-alike", "The reference's person, filmed the same way"),
}
ADVICE = (
    "Study the probe first, then compare the features one by one. Clothes, light, colouring and background "
    "tell you nothing: about half of the probes show a look-alike."
)


class ExercisesView(QWidget):
    def __init__(self, background: Background, logbook: Logbook) -> None:
        super().__init__()
        self._logbook = logbook
        self._latest = Latest(self, background, "Inventing the people")
        self.exercise: Exercise | None = None
        self._number, self._answered = 0, False
        self.level = Segments({name: level.title for name, level in LEVELS.items()}, "Level")
        for name, level in LEVELS.items():
            self.level.buttons[name].setToolTip(
                tip("Probes of {} to {} px between the eyes".format(*level.eye_distance_px))
            )
        self.level.chosen.connect(self._choose_level)
        self.heading, self.tally = label(role="heading"), label(role="muted")
        self.probe, self.reference, self.alternative = Picture("Probe"), Picture("Reference"), Picture("For contrast")
        self._pictures = self.reference, self.probe, self.alternative
        for view in self._pictures:
            view.reframed.connect(self._reframe)
        self.verdict, self.confidence = Segments(VERDICTS, "Your answer"), Segments(CONFIDENCES, "How sure you are")
        hints = [f"{title} (key {title[0]})" for title in VERDICTS.values()]
        hints += [f"You expect {sure}% of such answers to be right (key {n})" for n, sure in enumerate(CONFIDENCES, 1)]
        choices = [*self.verdict.buttons.values(), *self.confidence.buttons.values()]
        # Two buttons, apart, so that a double click cannot skip the feedback.
        self.check = button("Check", self._check, role="primary", hint="Record your answer and see the truth")
        self.next = button("Next exercise", self._go_on, role="primary", hint="Another pair at this level")
        for choice, hint, key in zip(choices, hints, "SDI123", strict=True):
            choice.setToolTip(tip(hint))
            QShortcut(QKeySequence(key), self, partial(self._press, choice))
        for segments in self.verdict, self.confidence:
            segments.setProperty("answer", True)
            segments.chosen.connect(lambda _: self._offer())
        self.feedback = Notice()
        self.feedback.setMinimumHeight(54)
        answer = row(label("Your answer", "muted"), self.verdict), row(label("How sure", "muted"), self.confidence)
        asking = row(*answer, self.check, STRETCH, self.next, spacing=20)
        self.setLayout(
            column(
                row(self.heading, self.tally, STRETCH, label("Level", "muted"), self.level, spacing=12),
                (row(*self._pictures, spacing=6), 1),
                card(self.feedback, asking, spacing=10, margin=12),
            )
        )
        logbook.changed.connect(self._follow_record)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_record()

    def _follow_record(self) -> None:
        answers = self._logbook.record.answers if self._logbook.record else ()
        if answers and not self._number and answers[-1].level in LEVELS:
            self.level.select(answers[-1].level)
        marks = Marks.of(answers)
        self.tally.setText(f"So far, {marks.right} right of {marks.decided} decided" if marks.decided else "")
        if self._logbook.ready and self.isVisible() and self.exercise is None:
            self._set()

    def _choose_level(self, level: str) -> None:
        if self.exercise is None or level != self.exercise.plan.level:
            self._set()

    def _set(self) -> None:
        record, level = self._logbook.record, self.level.value
        self._number = number = max(self._number + self._answered, record.next_number if record else 1)
        self.exercise, self._answered = None, False
        self.heading.setText(f"Exercise {number}")
        self.feedback.say(ADVICE)
        self.probe.caption = "Probe"
        self.alternative.hide()
        self._reframe(Framing())
        for view in self._pictures:
            view.show_image(None)
        for segments in self.verdict, self.confidence:
            segments.select(None)
        self._offer()
        self._latest.request(partial(_make, number, level), self._present)

    def _present(self, exercise: "Exercise") -> None:
        if (exercise.plan.number, exercise.plan.level) == (self._number, self.level.value) and self.exercise is None:
            self.exercise = exercise
            self.reference.show_picture(exercise.reference)
            self.probe.show_picture(exercise.probe)
            self._offer()

    def _press(self, choice: QPushButton) -> None:
        choice.click()
        if self.check.isEnabled():
            self.check.setFocus()  # so that Enter follows

    def _offer(self) -> None:
        asking, undecided = self.exercise is not None and not self._answered, self.verdict.value == "inconclusive"
        if undecided:
            self.confidence.select(None)
        self.next.setEnabled(self._answered)
        if self._answered:
            self.next.setFocus()
        self.check.setEnabled(asking and (undecided or None not in (self.verdict.value, self.confidence.value)))
        for segments, open_now in (self.verdict, asking), (self.confidence, asking and not undecided):
            for choice in segments.buttons.values():
                choice.setEnabled(open_now or choice.isChecked())  # what was answered stays legible

    def _check(self) -> None:
        assert self.exercise
        plan, now = self.exercise.plan, datetime.now(UTC).isoformat(timespec="seconds")
        answer = Answer(plan.number, plan.level, plan.same, self.verdict.value, self.confidence.value, now)
        self._answered = True
        self._logbook.add(answer)
        kind = "good" if answer.right else "info" if answer.verdict == "inconclusive" else "error"
        self.feedback.say(f"{outcome(answer)} {explanation(plan, self.exercise.differences)}", kind)
        self.next.setAccessibleDescription(self.feedback.text)  # read out as it takes the focus
        self.probe.caption, self.alternative.caption = CAPTIONS[plan.same]
        self.alternative.show_picture(self.exercise.alternative)
        self.alternative.show()
        self._offer()
        self._latest.request(partial(_make, plan.number + 1, plan.level), self._present)  # ready for when it is wanted

    def _go_on(self) -> None:
        self.probe.setFocus()
        self._set()

    def _reframe(self, framing: Framing) -> None:
        for view in self._pictures:
            view.set_framing(framing)


def _make(number: int, level: str, _: Progress) -> "Exercise":
    from lineament.tutor.exercises import make_exercise

    return make_exercise(plan_exercise(number, level))
