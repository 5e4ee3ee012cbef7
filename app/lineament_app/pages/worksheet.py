"""The examiner's worksheet: analysis of the probe, the 19 components, and the conclusion."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from lineament.case.actions import OTHER_WORKSHEET_SEEN
from lineament.case.worksheet import COMPONENTS, SCALE, Findings, Mark, Observation, disagreements
from lineament.case.worksheets import pair_subject
from lineament.casework.history import Review, review_of
from lineament_app.widgets.controls import Choice, Segments, button, label
from lineament_app.widgets.fields import SavedText, commit_edits
from lineament_app.widgets.layout import STRETCH, column, form, panel, row, scrolling
from lineament_app.widgets.notices import Notice
from lineament_app.widgets.tables import Facts
from lineament_app.wording import quality_of
from lineament_app.workbench import Workbench

STEPS = {0: "1  Analyse", 1: "2  Compare", 2: "3  Evaluate"}
EVALUATION = 2
FITNESS = {"fit": "Fit", "limited": "Of limited use", "unfit": "Unfit"}
OUTCOMES = {"similar": "Similar", "different": "Different", "not visible": "Not visible"}


class Worksheet(QFrame):
    changed = Signal()  # the step or the component

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(430)
        self._bench, self.component = bench, COMPONENTS[0]
        self.steps, self._pages = Segments(STEPS, "Step"), QStackedWidget()
        self.steps.chosen.connect(self.go_to)
        self.tally = label(role="small")
        for page in self._analysis_page(), self._components_page(), self._evaluation_page():
            self._pages.addWidget(page)
        self.setLayout(column(row(self.steps, STRETCH, self.tally), (self._pages, 1), spacing=10, margin=12))

    @property
    def findings(self) -> Findings:
        return self._bench.open_session.findings()

    @property
    def observation(self) -> Observation:
        return self.findings.observations.get(self.component, Observation())

    def go_to(self, step: int) -> None:
        self.steps.select(step)
        self._pages.setCurrentIndex(step)
        self.mark.setChecked(False)
        self.changed.emit()

    def add_mark(self, mark: Mark) -> None:
        self._observe(self.component, marks=(*self.observation.marks, mark))

    def refresh(self) -> None:
        session, findings = self._bench.open_session, self.findings
        analysed = findings.fitness is not None
        for control in self.steps.buttons[1], self.steps.buttons[2], self.next:
            control.setEnabled(analysed)
        if not analysed and self.steps.value:
            self.go_to(0)
        self.quality.state(quality_of(face) if (face := session.face(session.probe)) else {})
        self.fitness.select(findings.fitness)
        self.analysis.show(findings.analysis)
        for component, outcome in self.outcomes.items():
            observation = findings.observations.get(component, Observation())
            outcome.select(observation.outcome)
            self.names[component].setText(f"{component}  •" if observation.note or observation.marks else component)
            self.names[component].setChecked(component == self.component)
        outcomes: list[str] = [
            observation.outcome for observation in findings.observations.values() if observation.outcome
        ]
        self.tally.setText(f"{len(outcomes)} of {len(COMPONENTS)}")
        self._note_title.setText(self.component)
        self.note.show(self.observation.note)
        self.unmark.setEnabled(bool(self.observation.marks))
        counts = ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in OUTCOMES)
        self._summary.setText(f"Components: {counts}, {len(COMPONENTS) - len(outcomes)} not examined.")
        self.conclusion.offer({None: "No conclusion yet"} | {grade.level: grade.name for grade in findings.scale})
        self.conclusion.select(findings.level)
        self._meaning.setText(findings.conclusion.meaning if findings.conclusion else "Inconclusive is a valid result.")
        self.reasons.show(findings.reasons)
        self.resolution.show(findings.resolution)
        self._show_agreement()

    def _show_agreement(self) -> None:
        blinding, pair = self._bench.blinding, self._bench.open_session.pair
        shown = self.steps.value == EVALUATION and not blinding.covers_other_worksheet(pair)
        review = review_of(blinding.case, pair) if shown else Review()
        self.resolution.editor.setVisible(review.dispute is not None)
        if not review.now:
            self.agreement.say("")
            return
        self._bench.see([(OTHER_WORKSHEET_SEEN[blinding.role], pair_subject(*pair))])
        if differences := disagreements(review.now.examiner, review.now.verifier):
            self.agreement.say(f"Points of disagreement: {len(differences)}. {' '.join(differences[-2:])}", "caution")
        elif review.dispute:
            self.agreement.say("The two examiners now agree. The report also gives their disagreement.", "info")
        else:
            self.agreement.say("The two examiners agree.", "good")

    def _analysis_page(self) -> QWidget:
        self.fitness = Segments(FITNESS, "Fitness of the probe")
        self.fitness.setProperty("answer", True)
        self.fitness.chosen.connect(lambda fitness: self._record(fitness=fitness))
        hint = "Resolution, pose, lighting, compression, and what hides the face."
        self.analysis = SavedText("Notes on the probe", lambda text: self._record(analysis=text), 8, hint)
        self.next = button("Go on to compare", partial(self.go_to, 1), role="primary")
        advice = label(
            "Judge the probe by itself first, so that the reference cannot suggest what it shows.", "muted", True
        )
        self.quality = Facts({"Eye distance": 1, "Turn": 1, "Tilt": 1, "Blur, 0 to 1": 1})
        heading = label("Is the probe fit for comparison?", "heading")
        return panel(
            column(
                heading,
                advice,
                self.quality,
                self.fitness,
                (self.analysis.editor, 1),
                row(STRETCH, self.next),
                spacing=10,
            )
        )

    def _components_page(self) -> QWidget:
        self.names = {name: button(name, partial(self._turn_to, name), role="name") for name in COMPONENTS}
        self.outcomes = {name: Segments(OUTCOMES, name) for name in COMPONENTS}
        for name in COMPONENTS:
            self.names[name].setCheckable(True)
            self.outcomes[name].setProperty("small", True)
            self.outcomes[name].chosen.connect(partial(self._decide, name))
        rows = column(
            *(row((self.names[name], 1), self.outcomes[name], spacing=4) for name in COMPONENTS), STRETCH, spacing=3
        )
        rows.setContentsMargins(0, 0, 4, 0)
        self._note_title = label(role="strong")
        self.note = SavedText(
            "Note", lambda text: self._observe(self.component, note=text), 3, "What you see, and where."
        )
        hint = "Draw a box on either photograph, with the pointer or the keys"
        self.mark = button("Mark a region", lambda: None, "square-dashed-mouse-pointer", "quiet", hint)
        self.mark.setCheckable(True)
        self.unmark = button("Clear marks", lambda: self._observe(self.component, marks=()), role="quiet")
        tools = row(self._note_title, STRETCH, self.mark, self.unmark, spacing=2)
        return panel(column((scrolling(rows), 1), tools, self.note.editor, spacing=6))

    def _evaluation_page(self) -> QWidget:
        self._summary, self._meaning = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.conclusion = Choice({grade.level: grade.name for grade in SCALE})
        self.conclusion.chosen.connect(lambda level: self._record(level=level))
        hint = "Which findings weigh most, and what limits them."
        self.reasons = SavedText("Reasons", lambda text: self._record(reasons=text), 6, hint)
        self.agreement = Notice()
        hint = "How the disagreement was resolved, or why it stands."
        self.resolution = SavedText("Resolution", lambda text: self._record(resolution=text), 3, hint)
        conclusion = form({"Conclusion": self.conclusion}, stacked=True)
        heading = label("What do the findings support?", "heading")
        return panel(
            column(
                heading,
                self._summary,
                conclusion,
                self._meaning,
                (self.reasons.editor, 1),
                self.agreement,
                self.resolution.editor,
            )
        )

    def _turn_to(self, component: str) -> None:
        commit_edits()
        self.component = component
        self.changed.emit()

    def _decide(self, component: str, outcome: str) -> None:
        self._turn_to(component)
        self._observe(component, outcome=outcome)

    def _observe(self, component: str, **changes: Any) -> None:
        commit_edits()
        observations = self.findings.observations
        observation = replace(observations.get(component, Observation()), **changes)
        self._record(observations={**observations, component: observation})

    def _record(self, **changes: Any) -> None:
        commit_edits()
        self._bench.record_findings(replace(self.findings, **changes))
