"""What stands in for scores, or for a reference, while they could still sway whoever is at the window."""

from collections.abc import Sequence

from lineament.case.actions import SCORES_SEEN
from lineament.case.contents import Comparison
from lineament.casework.blinding import Pair
from lineament.casework.sightings import Sighting, unseen_in_report
from lineament_app.widgets.controls import button
from lineament_app.widgets.notices import EmptyState
from lineament_app.workbench import Workbench

WHY = "A score that is seen first can sway your own comparison."
FREE = f"{WHY} Record your conclusion, or see the scores now. The log and the report show which came first."
STRICT = f"{WHY} Your laboratory asks you to record a conclusion first."
VERIFYING = "A verification is under way. They come back when the second examiner has concluded."
REFERENCE = (
    "Judge the probe by itself first, so that the reference cannot suggest what it shows. "
    "The log and the report show which came first."
)
MOST_LISTED = 6


class Cover(EmptyState):
    """A page shows a score only once the log says that it was seen."""

    def __init__(self, bench: Workbench, heading: str, how: str) -> None:
        self.examine = button("Examine the images", self._examine, role="primary")
        self.reveal = button("Show the scores now", lambda: bench.see(self._sightings, how), "eye")
        super().__init__("eye-off", heading, "", self.examine, self.reveal)
        self._bench, self._how = bench, how
        self._sightings: Sequence[Sighting] = ()
        self._awaited: Sequence[Pair] = ()

    def hides(self, comparisons: Sequence[Comparison]) -> bool:
        blinding = self._bench.blinding
        sightings = [(SCORES_SEEN[blinding.role], made.label) for made in comparisons]
        return self._hides(sightings, blinding.awaited(comparisons), listed=False)

    def hides_report(self) -> bool:
        blinding = self._bench.blinding
        several = len(blinding.case.comparisons()) > 1
        return self._hides(unseen_in_report(blinding.case, blinding.role), blinding.awaited_by_report(), several)

    def _hides(self, sightings: Sequence[Sighting], awaited: Sequence[Pair], listed: bool) -> bool:
        blinding, self._sightings, self._awaited = self._bench.blinding, sightings, awaited
        text = VERIFYING if blinding.role == "verifier" else FREE if blinding.may_uncover else STRICT
        if listed and awaited:
            text += f"\n\nCovered: {', '.join(' with '.join(pair) for pair in awaited[:MOST_LISTED])}"
            text += "…" if len(awaited) > MOST_LISTED else ""
        self.text.setText(text)
        self.reveal.setVisible(blinding.may_uncover)
        if not awaited:
            self._bench.see(sightings, self._how)
        return bool(awaited) or not all(blinding.case.log.latest(*sighting) for sighting in sightings)

    def _examine(self) -> None:
        if self._awaited:
            reference, probe = self._awaited[0]
            self._bench.choose(photograph=reference, probe=probe)
        self._bench.page_wanted.emit("Examination")


class ReferenceCover(EmptyState):
    """Shown while `Workbench.shows_reference` says no."""

    def __init__(self, bench: Workbench) -> None:
        self.analyse = button("Analyse the probe", lambda: bench.page_wanted.emit("Examination"), role="primary")
        self.reveal = button("Show it now", lambda: bench.see_reference(bench.open_session.reference), "eye")
        super().__init__("eye-off", "The reference is covered", REFERENCE, self.analyse, self.reveal)
