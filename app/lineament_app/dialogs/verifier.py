"""Handing a case to the second examiner."""

from PySide6.QtWidgets import QLineEdit, QWidget

from lineament.casework.examining import check_verifier
from lineament_app.dialogs.dialog import Dialog
from lineament_app.widgets.layout import form
from lineament_app.workbench import Workbench


class VerifierDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, "Verification by a second examiner", "Start")
        self.name = QLineEdit(bench.open_session.findings("verifier").examiner)
        self.lay_out(
            "The second examiner fills in a worksheet of their own. The first one's answers and the scores are hidden "
            "until it has a conclusion; leaving it sooner is logged. Any disagreement goes into the report.",
            form({"Second examiner": self.name}),
        )

    def submit(self) -> None:
        session, name = self.bench.open_session, self.name.text().strip()
        check_verifier(session.case, session.pair, name)
        self.bench.set_verifier(name)
        self.accept()
