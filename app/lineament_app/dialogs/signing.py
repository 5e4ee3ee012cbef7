"""Signing and countersigning a report, and making a key."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from lineament.base.destinations import unused_path
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.report.keys import SELF_SIGNED_WARNING, KeyFile, Token, make_self_signed_key
from lineament_app.dialogs.dialog import Dialog
from lineament_app.jobs import Lane
from lineament_app.preferences import work_folder
from lineament_app.widgets.controls import Segments, button
from lineament_app.widgets.fields import PathField, secret_field
from lineament_app.widgets.layout import STRETCH, form, row
from lineament_app.widgets.notices import Notice
from lineament_app.workbench import Workbench

REPORTS = "PDF reports (*.pdf)"
KEYS = "PKCS#12 keys (*.p12 *.pfx);;All files (*)"


@contextmanager
def _signing_process() -> Iterator[Callable[..., Any]]:
    """Checking an RSA key stops every thread for 0.1 s or more, and a token's library may crash its process."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield lambda function, *values, **options: process.submit(function, *values, **options).result()
    except BrokenProcessPool as error:
        raise LineamentError("Signing stopped unexpectedly. Try again; with a token, check its module.") from error


class SigningDialog(Dialog):
    """The fields that say who signs."""

    def lay_out_with_key(self, introduction: str, files: dict[str, QWidget], remembered: bool) -> None:
        saved = self.bench.preferences
        self.kind = Segments({False: "Key file", True: "Token or smart card"}, "Kind of key")
        self.key_file, self.passphrase = PathField(saved.key_file if remembered else "", filters=KEYS), secret_field()
        self.module = PathField(saved.token_module, hint="The PKCS#11 library from the token's maker")
        self.token_label = QLineEdit(saved.token_label if remembered else "", placeholderText="If there are several")
        self.key_label = QLineEdit(saved.key_label if remembered else "", placeholderText="If there are several")
        self.pin = secret_field()
        self.timestamp = QLineEdit(saved.timestamp_url, placeholderText="Optional. It is sent only a hash.")
        self.make_button = button("Make a key…", lambda: KeyDialog(self, self.bench, self._use_key), "key-round")
        self._file_rows: dict[str, QWidget] = {"Key file": self.key_file, "Passphrase": self.passphrase}
        self._token_rows: dict[str, QWidget] = {
            "Module": self.module,
            "Token label": self.token_label,
            "Key label": self.key_label,
            "PIN": self.pin,
        }
        self._form = form(self._file_rows | self._token_rows | {"Timestamp server": self.timestamp} | files)
        self.kind.select(saved.use_token)
        self.kind.chosen.connect(self._show_kind)
        self.lay_out(introduction, row(self.kind, STRETCH, self.make_button), self._form, width=600)
        self._show_kind(saved.use_token)
        (self.pin if saved.use_token else self.passphrase if self.key_file.path else self.key_file).setFocus()

    def key(self) -> KeyFile | Token:
        if self.kind.value:
            return Token(self.required(self.module), self.pin.text(), self.token_label.text(), self.key_label.text())
        return KeyFile(self.required(self.key_file), self.passphrase.text())

    @property
    def timestamp_url(self) -> str | None:
        return self.timestamp.text().strip() or None

    def announce(self, outcome: str, cautions: list[str]) -> None:
        self.bench.said.emit("\n".join([outcome, *cautions]), "caution" if cautions else "good")
        self.bench.reload()

    def _show_kind(self, token: bool) -> None:
        self.make_button.setVisible(not token)
        for rows, shown in (self._file_rows, not token), (self._token_rows, token):
            for widget in rows.values():
                self._form.setRowVisible(widget, shown)

    def _use_key(self, key: KeyFile) -> None:
        self.key_file.editor.setText(str(key.path))
        self.passphrase.setText(key.passphrase)


class SignDialog(SigningDialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, "Sign the report", "Sign and export")
        case = bench.open_session.case
        self.out = PathField(unused_path(case.path.absolute().parent, case.path.stem, ".pdf"), "save", REPORTS)
        introduction = "Any later change to a signed report shows. Without a timestamp, its time is this computer's."
        self.lay_out_with_key(introduction, {"Save as": self.out}, remembered=True)

    def submit(self) -> None:
        case, key, url = self.bench.open_session.case, self.key(), self.timestamp_url
        path = self.destination(self.out, ".pdf")

        role = self.bench.blinding.role

        def sign(progress: Progress) -> list[str]:
            from lineament.report.export import export_report

            with _signing_process() as call:
                return export_report(
                    case, path, key, timestamp_url=url, replace=True, role=role, progress=progress, call=call
                )

        self.work(Lane.DOCUMENTS, sign, partial(self._signed, path))

    def _signed(self, path: Path, cautions: list[str]) -> None:
        self.bench.prefer(
            use_token=self.kind.value,
            key_file=self.key_file.text(),
            token_module=self.module.text(),
            token_label=self.token_label.text(),
            key_label=self.key_label.text(),
            timestamp_url=self.timestamp_url or "",
        )
        self.announce(f"The signed report is at {path}", cautions)


class CountersignDialog(SigningDialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, "Countersign a report", "Countersign")
        self.report = PathField(filters=REPORTS)
        self.out = PathField("", "save", REPORTS, "If empty, beside the report")
        introduction = "A second examiner adds a signature. The first one stays valid."
        self.lay_out_with_key(introduction, {"Signed report": self.report, "Save as": self.out}, remembered=False)

    def submit(self) -> None:
        report, key, url = self.required(self.report), self.key(), self.timestamp_url
        beside = unused_path(report.parent, f"{report.stem[:44]} countersigned", ".pdf")
        path = self.destination(self.out, ".pdf") if self.out.path else beside

        case = self.bench.session.case if self.bench.session else None

        def sign(_: Progress) -> list[str]:
            from lineament.report.export import countersign

            with _signing_process() as call:
                return countersign(report, path, key, open_case=case, timestamp_url=url, replace=True, call=call)

        self.work(Lane.DOCUMENTS, sign, partial(self.announce, f"The countersigned report is at {path}"))


class KeyDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, then: Callable[[KeyFile], object]) -> None:
        super().__init__(parent, bench, "Make a self-signed key", "Make the key")
        self._then = then
        self.name = QLineEdit(bench.session.details.examiner if bench.session else bench.preferences.examiner)
        self.organisation = QLineEdit(bench.laboratory.name)
        self.passphrase, self.repeated = secret_field(), secret_field()
        self.file = PathField(unused_path(work_folder(), "Signing key", ".p12"), "save", KEYS)
        fields: dict[str, QWidget] = {"Your name": self.name, "Organisation": self.organisation}
        fields |= {"Passphrase": self.passphrase, "Passphrase again": self.repeated, "Key file": self.file}
        introduction = "Use your organisation's key if you have one. A forgotten passphrase cannot be recovered."
        self.lay_out(introduction, Notice(SELF_SIGNED_WARNING, "caution"), form(fields))

    def submit(self) -> None:
        if self.passphrase.text() != self.repeated.text():
            raise LineamentError("The two passphrases differ.")
        key = KeyFile(self.required(self.file), self.passphrase.text())
        name, organisation = self.name.text().strip(), self.organisation.text().strip()

        def make(_: Progress) -> str:
            key.path.parent.mkdir(mode=0o700, exist_ok=True)
            return make_self_signed_key(key.path, name, organisation, key.passphrase)

        def announce(fingerprint: str) -> None:
            self.bench.said.emit(f"Your key is at {key.path}. Its SHA-256 fingerprint is {fingerprint}", "good")
            self._then(key)

        self.work(Lane.DOCUMENTS, make, announce)
