"""A comparison's likelihood ratio and scores, marked on the curves of the validation, and the list of all of them."""

from lineament.base.text import capitalised
from lineament.case.contents import Comparison
from lineament.casework.sightings import scores_seen
from lineament.recognition.recognisers import title_of
from lineament.recognition.result import ComparisonResult, format_lr
from lineament.recognition.summary import ValidationSummary
from lineament.report.wording import meaning_of, short_lr
from lineament_app.dialogs.calibration import ChooseCalibrationDialog
from lineament_app.jobs import Lane
from lineament_app.pages.cover import Cover
from lineament_app.pages.page import Page, PairChooser
from lineament_app.session import Session
from lineament_app.widgets.controls import ElidedLabel, Segments, button, label
from lineament_app.widgets.layout import STRETCH, card, column, row, scrolling
from lineament_app.widgets.lr_scale import LrScale
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.plot_grid import PlotGrid
from lineament_app.widgets.plots import short_title
from lineament_app.widgets.tables import Table
from lineament_app.wording import local_time, provenance
from lineament_app.workbench import Workbench

LIST_HEADERS = ("Comparison", "Reference", "Probe", "Made", "Fused score", "Likelihood ratio", "Calibration")


class ScoresPage(Page):
    title, icon = "Scores", "chart-spline"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._system, self._listed = "fused", ["fused"]
        self._shown: tuple[object, ...] = ()
        self.pair, self.tabs = PairChooser(bench), Segments({"result": "Result", "list": "All comparisons"}, "Show")
        self.tabs.chosen.connect(lambda _: self.refresh())
        self.ratio, self.scale, self.caveat = label(role="hero"), LrScale(), Notice()
        self.meaning, self.strength = label(role="muted", wrap=True), label(role="strong", wrap=True)
        self.calibration = button("Calibration…", lambda: ChooseCalibrationDialog(self, bench), role="quiet")
        heading = row(label("Likelihood ratio", "heading"), STRETCH, self.calibration)
        self.error_rate, self.again = (
            label(role="small", wrap=True),
            button("Compare again", bench.compare, "play", "primary"),
        )
        words = self.meaning, self.strength, self.error_rate
        ratio = card(heading, self.ratio, self.caveat, self.again, self.scale, *words, spacing=6)
        self.scores = Table("Scores", numeric=(1,), selectable=True)
        self.scores.chosen.connect(self._choose_system)
        self.conditions = Table("Validated conditions", numeric=(1, 2))
        self.details = Segments({self.scores: "Scores", self.conditions: "Conditions"}, "Details")
        self.details.chosen.connect(lambda _: self.refresh())
        self.footnote = label(role="small", wrap=True)
        figures = card(self.details, self.scores, self.conditions, self.footnote, STRETCH, spacing=6)
        left = scrolling(column(ratio, (figures, 1), spacing=12))
        left.setFixedWidth(420)
        self.grid, self.source = PlotGrid("Score distributions", "Tippett"), ElidedLabel(role="small")
        self.list = Table("All comparisons", wide=5, numeric=(4,), selectable=True)
        self.list.chosen.connect(self._choose_comparison)
        self.list.activated.connect(self._open_chosen)
        note = label("Every comparison is kept and reported. Double-click one to see its result.", "small")
        self._list = card((self.list, 1), note)
        self.cover = Cover(bench, "The scores are covered", "Shown in the window")
        self.compare = button("Compare", bench.compare, "play", "primary")
        self.empty = EmptyState("chart-spline", "", "", self.compare)
        self.outside = label(
            "This comparison is outside what was validated, so these rates may not hold for it.", "warning"
        )
        body = row(left, (card((self.grid, 1), self.source, self.outside, spacing=4), 1), spacing=12)
        self.lay_out("", [self.pair, self.tabs], body, self._list, self.cover, self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.pair.refresh(session)
        self.tabs.setVisible(bool(session and session.case.comparisons()))
        comparison = session.comparison if session else None
        self.subtitle.setText(_describe(session, comparison) if session and comparison else "How alike the faces are.")
        if session and self.tabs.value == "list":
            self._show_list(session, comparison)
        elif not (session and comparison):
            self._show_empty(session)
        elif self.cover.hides([comparison]):
            self.display(self.cover)
        else:
            self.display(self.body)
            self._show_result(session, comparison)

    def _show_empty(self, session: Session | None) -> None:
        working, ready = self.bench.jobs.busy(Lane.CASEWORK), session is not None and session.can_compare
        self.empty.heading.setText("Working…" if working else "Not compared yet")
        missing = "Add a reference and a probe on the Evidence page, with a face chosen in each."
        self.empty.text.setText("These faces have no result with this calibration." if ready else missing)
        self.compare.setVisible(ready and not working)
        self.display(self.empty)

    def _show_list(self, session: Session, current: Comparison | None) -> None:
        made, blinding = session.case.comparisons(), self.bench.blinding
        self.cover.hides([each for each in made if not blinding.covers_scores(each)])
        rows = [_listed(session, each) for each in made]
        self.list.fill(LIST_HEADERS, rows, made.index(current) if current else -1)
        self.display(self._list)

    def _show_result(self, session: Session, comparison: Comparison) -> None:
        summary, result = session.validation(comparison), comparison.result
        if self._shown[:1] != (comparison.label,):
            self.details.select(self.scores if all(each.met for each in result.conditions) else self.conditions)
        for table in self.scores, self.conditions:
            table.setVisible(table is self.details.value)
        system = f"Recogniser: {result.recogniser} ({title_of(result.recogniser)})"
        self.footnote.setText(system if self.details.value is self.scores else f"Calibration: {result.calibration}")
        idle = not self.bench.jobs.busy(Lane.CASEWORK)
        self.again.setVisible(bool(result.superseded) and comparison == session.current_comparison and idle)
        if (shown := (comparison.label, summary is None, self._system)) != self._shown:
            self._shown = shown
            self._show_ratio(result)
            size_px = session.case.faces.at(comparison.probe_face_entries[0]).face.quality.frontal_eye_distance_px
            self._show_curves(result, summary, size_px)

    def _show_ratio(self, result: ComparisonResult) -> None:
        given = result.log10_lr is not None
        self.ratio.setText("Not given" if result.log10_lr is None else format_lr(result.log10_lr))
        self.caveat.say(capitalised(result.caveat) if given and result.caveat else "", "caution")
        self.outside.setVisible(not given)
        words = {
            self.meaning: meaning_of(result),
            self.strength: result.verbal_strength,
            self.error_rate: result.error_rate,
        }
        if result.superseded:
            self.ratio.setText("Superseded")
            self.caveat.say(result.superseded, "caution")
            was = "It gave no ratio." if result.log10_lr is None else f"Its ratio was {format_lr(result.log10_lr)}."
            words |= {self.meaning: f"{was} It stays in the case, for the record.", self.strength: None}
        for shown, text in words.items():
            shown.setText(text or "")
            shown.setVisible(bool(text))
        self.scale.setVisible(given and result.log10_lr_bounds is not None and not result.superseded)
        if result.log10_lr is not None and result.log10_lr_bounds:
            self.scale.place(result.log10_lr, result.log10_lr_bounds)
        rows = [(c.title, f"{c.value_text} {'✓' if c.met else '✕'}", c.range_text) for c in result.conditions]
        unmet = [place for place, condition in enumerate(result.conditions) if not condition.met]
        self.conditions.fill(("Measure", "Here", "Validated"), rows, strong=unmet)
        self.conditions.show_rows(len(rows))

    def _show_curves(self, result: ComparisonResult, summary: ValidationSummary | None, size_px: float) -> None:
        part = summary.condition_for(size_px) if summary else None
        self._listed = ["fused", *(name for name in result.scores if name != "fused")]
        if not (part and self._system in part.systems and self._system in self._listed):  # a capture has no curves
            self._system = "fused"
        rows = [(short_title(name), f"{result.scores[name]:.3f}") for name in self._listed]
        self.scores.fill(("System", "Score"), rows, self._listed.index(self._system), strong=[0])
        self.scores.show_rows(len(rows))
        self.grid.explain(self._system, with_case=True)
        roc, det, distributions, tippett = self.grid.plots.values()
        if not (summary and part):
            for plot in self.grid.plots.values():
                plot.blank("No validation to show")
            self.source.setText("")
            return
        score = result.scores[self._system]
        roc.roc(part.systems, self._system, score)
        det.det(part.systems, self._system, score)
        distributions.distributions(part.systems[self._system], score)
        if part.likelihood:
            tippett.tippett(part.likelihood, result.log10_lr)
        else:
            tippett.blank("No likelihood ratios")
        self.source.setText(
            f"Among random strangers, in {provenance(summary)}; probes of about {part.eye_distance_px:.0f} px."
        )

    def _choose_system(self, place: int) -> None:
        self._system, self._shown = self._listed[place], self._shown[:1]
        self.refresh()

    def _choose_comparison(self, place: int) -> None:
        chosen = self.bench.open_session.case.comparisons()[place]
        self.bench.choose(photograph=chosen.reference, probe=chosen.probe, comparison=chosen.label)

    def _open_chosen(self) -> None:
        self.tabs.select("result")
        self.refresh()


def _describe(session: Session, comparison: Comparison) -> str:
    text = f"{comparison.label}: {comparison.reference} with {comparison.probe}, {local_time(comparison.made)}."
    return text if comparison == session.current_comparison else f"{text} An earlier result, kept for the record."


def _listed(session: Session, comparison: Comparison) -> tuple[str, ...]:
    result, case = comparison.result, session.case
    visible = scores_seen(case, comparison.label, session.view.role)
    figures = (f"{result.scores['fused']:.3f}", short_lr(result)) if visible else ("covered", "covered")
    exhibits = (f"{name}  {case.exhibits.get(name).name}" for name in (comparison.reference, comparison.probe))
    return comparison.label, *exhibits, local_time(comparison.made), *figures, result.calibration or ""
