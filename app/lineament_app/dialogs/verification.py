"""Verifying a case or a report."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from lineament.case.case import SUFFIX
from lineament.case.worksheet import ExaminerRole
from lineament.progress import Progress
from lineament_app.dialogs.dialog import Dialog
from lineament_app.dialogs.signing import REPORTS
from lineament_app.jobs import Lane
from lineament_app.theme import colours
from lineament_app.widgets.controls import label
from lineament_app.widgets.fields import PathField
from lineament_app.widgets.layout import STRETCH, clear, column, form, panel, row, scrolling
from lineament_app.widgets.notices import picture
from lineament_app.workbench import Workbench

if TYPE_CHECKING:
    from lineament.report.verification import Verification

MARKS = {True: ("circle-check", "good", "? Yes"), False: ("circle-x", "error", "? No"), None: ("info", "muted", "")}


class VerifyDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, path: Path | None = None) -> None:
        super().__init__(parent, bench, "Verify a case or a report", "Verify")
        self.cancel_button.setText("Close")
        self.file = PathField(path or "", filters=f"Cases and reports (*{SUFFIX} *.pdf);;All files (*)")
        certificates = "Certificates (*.pem *.crt *.cer *.der);;All files (*)"
        self.trust_root = PathField(bench.preferences.trust_root, "open", certificates, "Optional: whom you trust")
        self.revocations = PathField(filters="Revocation lists (*.crl *.pem);;All files (*)", hint="Optional")
        self.report = PathField(filters=REPORTS, hint="Optional, for a case: a signed report made from it")
        self.recompute = QCheckBox("Compute a case again from its exhibits")
        self.verification: Verification | None = None
        self._checks = column(spacing=10)
        self._results = scrolling(column(self._checks, STRETCH))
        self._results.setFixedHeight(250)
        self._results.hide()
        fields: dict[str, QWidget] = {"Case or report": self.file, "Trusted certificates": self.trust_root}
        fields |= {"Revocation list": self.revocations, "Against report": self.report, "": self.recompute}
        introduction = "Finds any change to a case's exhibits, results and log, or to a signed report."
        self.lay_out(introduction, form(fields), self._results, width=660)

    def submit(self) -> None:
        path, report, recompute = self.required(self.file), self.report.path, self.recompute.isChecked()
        roots = [self.trust_root.path] if self.trust_root.path else []
        lists = [self.revocations.path] if self.revocations.path else []
        role: ExaminerRole = self.bench.session.view.role if self.bench.session else "examiner"
        self._results.hide()
        self.bench.prefer(trust_root=self.trust_root.text())

        def verify(progress: Progress) -> "Verification":
            from lineament.report.verification import verify_file

            return verify_file(
                path,
                trust_roots=roots,
                revocations=lists,
                report=report,
                recompute=recompute,
                role=role,
                progress=progress,
            )

        self.work(Lane.DOCUMENTS, verify, self._show, close=False)

    def _show(self, verification: "Verification") -> None:
        self.verification = verification
        self.notice.say(verification.headline, "good" if verification.passed else "error")
        clear(self._checks)
        for check in verification.checks:
            icon_name, colour, answer = MARKS[check.passed]
            mark = picture(icon_name, 16, getattr(colours(), colour))
            mark.setAlignment(Qt.AlignmentFlag.AlignTop)
            name = label(f"{check.name}{answer}", "strong", wrap=True)
            words = column(name, label(check.detail, "muted", wrap=True), spacing=2)
            self._checks.addWidget(panel(row(mark, (words, 1), spacing=10)))
        self._results.show()
