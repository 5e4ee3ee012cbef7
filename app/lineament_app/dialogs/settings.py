"""The laboratory's details, the examiner's, and the models."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QWidget

from lineament.base.laboratory import Laboratory, save_laboratory
from lineament.errors import LineamentError
from lineament.models import store
from lineament.models.manifest import archives
from lineament.progress import Progress
from lineament_app.dialogs.cases import IMAGES
from lineament_app.dialogs.dialog import Dialog
from lineament_app.dialogs.signing import KEYS, KeyDialog
from lineament_app.jobs import Lane
from lineament_app.widgets.controls import Choice, Segments, button, label
from lineament_app.widgets.fields import PathField, TextArea, ask_for_paths
from lineament_app.widgets.layout import STRETCH, column, form, panel, row
from lineament_app.widgets.tables import Table
from lineament_app.workbench import Workbench


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, "Settings", "Save")
        self.tabs, pages = Segments({0: "Laboratory", 1: "Examiner and key", 2: "Models"}, "Section"), QStackedWidget()
        for page in self._laboratory_page(), self._examiner_page(), self._models_page():
            pages.addWidget(page)
        self.tabs.chosen.connect(pages.setCurrentIndex)
        self.lay_out("They hold for every case on this computer.", self.tabs, pages, width=680)
        bench.jobs.start(Lane.LOAD, lambda _: store.missing_models(optional_too=True), self._list_models, owner=self)

    def _laboratory_page(self) -> QWidget:
        laboratory = self.bench.laboratory
        self.name, self.address = QLineEdit(laboratory.name), TextArea(laboratory.address, 2)
        self.logo, self.declarations = PathField(laboratory.logo, filters=IMAGES), TextArea(laboratory.declarations, 7)
        self.declarations.setMaximumHeight(self.declarations.minimumHeight())
        self.paper = Choice({"A4": "A4", "Letter": "Letter"})
        self.paper.select(laboratory.paper)
        self.strict = QCheckBox("Keep scores covered until the examiner has recorded a conclusion")
        self.strict.setChecked(laboratory.scores_need_conclusion)
        hint = "Optional: your own root certificates, for the timestamp server"
        self.authority = PathField(
            laboratory.certificate_authority, filters="Certificates (*.pem *.crt *.cer)", hint=hint
        )
        fields: dict[str, QWidget] = {"Name": self.name, "Address": self.address, "Logo": self.logo}
        fields |= {"Authority": self.authority}
        return panel(form(fields | {"Paper": self.paper, "Declarations": self.declarations, "Scores": self.strict}))

    def _examiner_page(self) -> QWidget:
        saved = self.bench.preferences
        self.examiner, self.qualifications = QLineEdit(saved.examiner), TextArea(saved.qualifications, 4)
        self.key_file = PathField(saved.key_file, filters=KEYS)
        self.timestamp = QLineEdit(saved.timestamp_url, placeholderText="Optional: an RFC 3161 server")
        fields: dict[str, QWidget] = {"Examiner": self.examiner, "Qualifications": self.qualifications}
        fields |= {"Key file": self.key_file, "Timestamp server": self.timestamp}
        note = label("New cases start with these. Passphrases and PINs are never kept.", "small")
        make = button("Make a key…", self._make_key, "key-round")
        return panel(column(form(fields), row(note, STRETCH, make), STRETCH, spacing=12))

    def _models_page(self) -> QWidget:
        self.models = Table("Models", wide=1)
        self.download = button("Download", self._download, "download")
        self.take = button("Import from a folder…", self._import, "folder-open")
        note = (
            "New cases use the standard recogniser where its model is ready, and else the basic one. "
            f"Each model is checked against its SHA-256 and kept in {store.cache_folder()}. No case data is sent."
        )
        return panel(column((self.models, 1), label(note, "small", wrap=True), row(self.download, self.take, STRETCH)))

    def submit(self) -> None:
        laboratory = replace(
            self.bench.laboratory,
            name=self.name.text().strip(),
            address=self.address.text().strip(),
            logo=str(self.logo.path.absolute()) if self.logo.path else "",
            certificate_authority=str(self.authority.path.absolute()) if self.authority.path else "",
            paper=self.paper.value,
            declarations=self.declarations.text(),
            scores_need_conclusion=self.strict.isChecked(),
        )

        def save(_: Progress) -> Laboratory:
            from lineament.evidence.images import read_photograph

            if laboratory.logo:
                read_photograph(Path(laboratory.logo))  # refused now, and not when a report is due
            if laboratory.certificate_authority:
                from lineament.report.signatures import read_trust_roots

                read_trust_roots([Path(laboratory.certificate_authority)])
            save_laboratory(laboratory)
            return laboratory

        self.work(Lane.SAVE, save, self._saved)

    def _saved(self, laboratory: Laboratory) -> None:
        self.bench.laboratory = laboratory
        self.bench.prefer(
            examiner=self.examiner.text().strip(),
            qualifications=self.qualifications.text().strip(),
            key_file=self.key_file.text(),
            timestamp_url=self.timestamp.text().strip(),
        )

    def _make_key(self) -> None:
        KeyDialog(self, self.bench, lambda key: self.key_file.editor.setText(str(key.path)))

    def _download(self) -> None:
        def fetch(progress: Progress) -> None:
            if causes := store.fetch_models(progress):
                raise LineamentError(" ".join(causes))

        self.work(Lane.DOCUMENTS, fetch, lambda _: self._list_models([]), close=False)

    def _import(self) -> None:
        def take(folders: list[Path]) -> None:
            def work(_: Progress) -> list[str]:
                store.import_models(folders[0])
                return store.missing_models(optional_too=True)

            self.work(Lane.DOCUMENTS, work, self._list_models, close=False)

        ask_for_paths(self, "The folder with the models", take, "folder")

    def _list_models(self, missing: list[str]) -> None:
        rows = [
            (
                model.name.capitalize(),
                archive.requirement,
                archive.licence,
                "Missing" if model.name in missing else "Ready",
            )
            for archive in archives()
            for model in archive.models
        ]
        self.models.fill(("Model", "From", "Licence", "State"), rows)
        self.download.setEnabled(bool(missing))
