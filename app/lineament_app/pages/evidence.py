"""The exhibits: adding them, and seeing the chosen face and its quality."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer

from lineament.case.contents import Exhibit
from lineament.casework.standing import pairs_to_compare, without_faces
from lineament_app.dialogs.cases import WithdrawDialog
from lineament_app.jobs import Lane
from lineament_app.pages.exhibit_card import ExhibitCard
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import Segments, button, label
from lineament_app.widgets.layout import STRETCH, Item, card, row
from lineament_app.widgets.tables import Table
from lineament_app.wording import local_time
from lineament_app.workbench import Workbench

HEADERS = ("Exhibit", "File", "Source", "Handler", "Added", "SHA-256", "Role")


class EvidencePage(Page):
    title, icon = "Evidence", "images"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.reference, self.probe = ExhibitCard(bench, "reference"), ExhibitCard(bench, "probe")
        self.compare = button(
            "Compare", self._compare, "play", "primary", "Reconstruct the reference, and score the probe"
        )
        self.compare_all = button("", self._compare_all, hint="Compare every pair that has no result yet")
        self.table = Table("Exhibits", wide=2, selectable=True)
        self.table.chosen.connect(self._choose)
        self.withdraw = button("Withdraw…", self._withdraw, hint="Set aside the exhibit chosen in the list")
        self._chosen = ""
        note = label("The case holds each file untouched. Nothing is ever removed from it.", "small")
        self._custody = card((self.table, 1), row(note, STRETCH, self.withdraw))
        self.tabs = Segments({"images": "Images", "custody": "Custody"}, "Show")
        self.tabs.chosen.connect(lambda _: self.refresh())
        body = row((self.reference, 1), (self.probe, 1), spacing=12)
        actions: list[Item] = [self.tabs, self.compare_all, self.compare]
        self.lay_out("A known person's photograph, and the image in question.", actions, body, self._custody)

    def refresh(self) -> None:
        session, idle = self.bench.session, not self.bench.jobs.busy(Lane.CASEWORK)
        if self.tabs.value == "images":  # or the log would say that a reference was shown
            self.reference.refresh()
            self.probe.refresh()
        self.compare.setEnabled(idle and session is not None and session.can_compare)
        self.compare.setText("Compare again" if session and session.current_comparison else "Compare")
        waiting = len(pairs_to_compare(session.case)) if session else 0
        self.compare_all.setText(f"Compare all {waiting} pairs")
        self.compare_all.setVisible(idle and waiting > 1)
        exhibits = session.case.exhibits.all(with_withdrawn=True) if session else []
        self.tabs.setVisible(bool(exhibits))
        self.display(self._custody if self.tabs.value == "custody" else self.body)
        if session:
            rows = [_custody(exhibit, bool(session.case.exhibits.withdrawal(exhibit.label))) for exhibit in exhibits]
            labels = [exhibit.label for exhibit in exhibits]
            self.table.fill(HEADERS, rows, labels.index(self._chosen) if self._chosen else -1)
            self.withdraw.setEnabled(bool(self._chosen) and not session.case.exhibits.withdrawal(self._chosen))

    def _choose(self, place: int) -> None:
        exhibit = self.bench.open_session.case.exhibits.all(with_withdrawn=True)[place]
        self._chosen = exhibit.label
        self.bench.show_exhibit(exhibit)

    def _withdraw(self) -> None:
        WithdrawDialog(self, self.bench, self.bench.open_session.case.exhibits.get(self._chosen))

    def _compare(self) -> None:
        self._go_on(())

    def _compare_all(self) -> None:
        case = self.bench.open_session.case
        self._go_on(pairs_to_compare(case))
        if skipped := without_faces(case):
            self.bench.said.emit(f"Left out, since no face is chosen yet: {', '.join(skipped)}.", "caution")

    def _go_on(self, pairs: Sequence[tuple[str, str]]) -> None:
        """The probe's fitness is judged before it is set beside the reference."""
        session = self.bench.open_session
        analysed = session.is_sample or not session.can_compare or session.findings().fitness
        self.bench.page_wanted.emit("Reconstructions" if analysed else "Examination")
        QTimer.singleShot(0, self, lambda: self.bench.compare(pairs))  # with making that page, it would be felt


def _custody(exhibit: Exhibit, withdrawn: bool) -> tuple[str, ...]:
    name = f"{exhibit.label} (withdrawn)" if withdrawn else exhibit.label
    further = "Frame of" if exhibit.origin else "Same person as"
    role = exhibit.role.capitalize() if exhibit.main == exhibit.label else f"{further} {exhibit.main}"
    return name, exhibit.name, exhibit.source, exhibit.handler, local_time(exhibit.added), exhibit.sha256, role
