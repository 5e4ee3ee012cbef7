"""Keeps automatic scores out of sight until the examiner has concluded, or chooses to see them."""

from collections.abc import Sequence

from lineament.case.contents import Comparison
from lineament_app.widgets.controls import button
from lineament_app.widgets.notices import EmptyState
from lineament_app.workbench import Workbench

WHY = "A score that is seen first can sway your own comparison."
TEXTS = {
    "free": f"{WHY} Record your conclusion, or see the scores now. The log and the report show which came first.",
    "strict": f"{WHY} Your laboratory asks you to record a conclusion first.",
    "verifying": "A verification is under way. They come back when the second examiner has concluded.",
}


class Cover(EmptyState):
    def __init__(self, bench: Workbench, heading: str, how: str) -> None:
        self.examine = button("Examine the images", self._examine, role="primary")
        self.reveal = button("Show the scores now", lambda: bench.uncover(self._comparisons, how), "eye")
        super().__init__("eye-off", heading, "", self.examine, self.reveal)
        self._bench, self._how = bench, how
        self._comparisons: Sequence[Comparison] = ()
        self._waiting: Sequence[Comparison] = ()
        self._asked: set[str] = set()

    def hides(self, comparisons: Sequence[Comparison]) -> bool:
        """Whether these must stay hidden for now. Those that need not be are logged as seen before they are shown."""
        session, self._comparisons = self._bench.open_session, comparisons
        verifying = session.verifying
        state = "verifying" if verifying else "strict" if self._bench.laboratory.scores_need_conclusion else "free"
        # A withdrawn exhibit can no longer be examined, so its comparisons cannot hold back the report.
        live = [
            c for c in comparisons if not (session.case.withdrawal(c.reference) or session.case.withdrawal(c.probe))
        ]
        self._waiting = [made for made in live or comparisons if verifying or not session.has_earned(made)]
        waiting = [f"{c.reference} with {c.probe}" for c in self._waiting]
        which = f"\n\nCovered: {', '.join(waiting[:6])}{'…' * (len(waiting) > 6)}" if len(comparisons) > 1 else ""
        self.text.setText(TEXTS[state] + which)
        self.reveal.setVisible(state == "free")
        if verifying or waiting:
            return True
        unseen = [made for made in comparisons if not session.case.scores_seen(made.label)]
        if fresh := [made for made in unseen if made.label not in self._asked]:
            self._asked.update(made.label for made in fresh)
            self._bench.uncover(fresh, self._how)
        return bool(unseen)

    def _examine(self) -> None:
        if self._waiting and not self._bench.open_session.verifying:
            self._bench.choose(photograph=self._waiting[0].reference, probe=self._waiting[0].probe)
        self._bench.page_wanted.emit("Examination")
