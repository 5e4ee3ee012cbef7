"""Measures a system on a data set of known people, and shows the curves and figures."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QStackedWidget

from lineament.base.destinations import unused_path
from lineament.base.files import write_whole
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.recognition.summary import ALL_PROBES, ConditionSummary, ValidationSummary, builtin_validation
from lineament.training.options import PROTOCOLS
from lineament_app.dialogs.calibration import CalibrateDialog
from lineament_app.dialogs.dataset import DatasetFields
from lineament_app.jobs import Lane
from lineament_app.pages.page import Page
from lineament_app.pages.validation_figures import Figures
from lineament_app.preferences import calibrations_folder, work_folder
from lineament_app.widgets.controls import Choice, ElidedLabel, Segments, button, label
from lineament_app.widgets.fields import PathField, ask_for_paths
from lineament_app.widgets.layout import STRETCH, card, column, form, row, scrolling
from lineament_app.widgets.plot_grid import PlotGrid, plot_pictures, png_of
from lineament_app.wording import provenance
from lineament_app.workbench import Workbench


class ValidationPage(Page):
    title, icon = "Validation", "flask-conical"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._shown: tuple[object, ...] = ()
        self.data = DatasetFields(self, bench, "", preferred_split="test", trains=True)
        self.protocol, self.calibration = Choice(PROTOCOLS), Choice()
        self.out = PathField(f"~/{work_folder().name}", "folder")
        self.run = button("Validate", self._validate, "play", "primary")
        self.train_on = PathField("", "folder", hint="Another data set")
        fields = self.data.rows | {"Protocol": self.protocol, "Train on": self.train_on}
        self._form = form(fields | {"Calibration": self.calibration, "Results go under": self.out}, stacked=True)
        self.protocol.chosen.connect(lambda _: self.refresh())
        controls = scrolling(column(card(label("A new run", "heading"), self._form, STRETCH, self.run, spacing=4)))
        controls.setFixedWidth(290)
        self.grid, self.figures, views = PlotGrid("Tippett", "Calibration"), Figures(), QStackedWidget()
        self.tabs, self.condition = Segments({0: "Curves", 1: "Figures"}, "Show"), Choice(name="Probes")
        for view in self.grid, self.figures:
            views.addWidget(view)
        self.tabs.chosen.connect(views.setCurrentIndex)
        self.condition.chosen.connect(lambda _: self.refresh())
        self.source, self.counts, self.caveat = (
            ElidedLabel(role="strong"),
            ElidedLabel(role="small"),
            label(role="warning"),
        )
        heading = column(row((self.source, 1), self.condition, self.tabs), self.counts, spacing=0)
        self.calibrate = button(
            "Calibrate on your own data…", lambda: CalibrateDialog(self, bench, self.data.path.text())
        )
        self.export = button("Export…", self._ask_to_export, "download", hint="Write the plots and tables to a folder")
        body = row(controls, (card(heading, (views, 1), self.caveat, spacing=10), 1), spacing=12)
        self.lay_out("How often the system is wrong, measured on known people.", [self.calibrate, self.export], body)
        if bench.validation is None:
            bench.run(Lane.LOAD, lambda _: builtin_validation(), self._take, owner=self)

    def refresh(self) -> None:
        for control in self.run, self.calibrate:
            control.setEnabled(not self.bench.jobs.busy(Lane.VALIDATION))
        self._form.setRowVisible(self.train_on, self.protocol.value == "cross-dataset")
        self._form.setRowVisible(self.calibration, self.protocol.value == "installed")
        own = sorted(calibrations_folder().glob("*.json"))
        self.calibration.offer({None: "Built-in"} | {path: path.stem for path in own})
        summary = self.bench.validation
        self.export.setEnabled(summary is not None)
        if summary is None:
            return
        names = [part.name for part in summary.conditions]
        self.condition.offer({name: "All probes" if name == ALL_PROBES else f"Probes: {name}" for name in names})
        if (summary, self.condition.value) != self._shown:
            self._shown = summary, self.condition.value
            self._show(summary, self._part(summary))

    def _part(self, summary: ValidationSummary) -> ConditionSummary:
        return next(part for part in summary.conditions if part.name == self.condition.value)

    def _show(self, summary: ValidationSummary, part: ConditionSummary) -> None:
        self.source.setText(provenance(summary))
        self.counts.setText(
            f"{part.mated_pairs:,} same-person and {part.nonmated_pairs:,} different-person pairs. "
            f"Probes with no face found, which count as errors: {part.failed_probes:,} of {part.probes:,}."
        )
        self.caveat.setText(f"Likelihood ratios are {summary.caveat}." if summary.caveat and part.likelihood else "")
        self.caveat.setVisible(bool(self.caveat.text()))
        self.grid.show_validation(part)
        self.figures.show_figures(summary, part)

    def _take(self, summary: ValidationSummary) -> None:
        self.bench.validation = summary

    def _options(self) -> dict[str, Any]:
        protocol = self.protocol.value
        train_on = self.train_on.path if protocol == "cross-dataset" else None
        if protocol == "cross-dataset" and not train_on:
            raise LineamentError("Choose the data set to train on.")
        return {**self.data.options, "protocol": protocol, "train_on": train_on}

    def _validate(self) -> None:
        bench, dataset = self.bench, self.data.path.path
        try:
            if dataset is None:
                raise LineamentError("Choose a data set first: a folder of known people's mugshots and probes.")
            options = self._options()
        except LineamentError as error:
            bench.said.emit(str(error), "caution")
            return
        calibration = self.calibration.value if options["protocol"] == "installed" else None
        # The first folder with no finished run in it, so that one which was cancelled resumes from its cache.
        name = f"{dataset.stem[:40]} {options['protocol']}"
        out = unused_path(self.out.path or work_folder(), name, "/summary.json").parent

        def work(progress: Progress) -> None:
            from lineament.recognition.calibration import read_calibration
            from lineament.training.validating import validate_under

            chosen = read_calibration(calibration) if calibration else None
            bench.validation = validate_under(dataset, out, calibration=chosen, progress=progress, **options)

        bench.said.emit("", "info")
        message = f"Every pair's scores are in {out}"
        bench.run(
            Lane.VALIDATION, work, lambda _: bench.said.emit(message, "good"), title=f"Validating on {dataset.name}"
        )

    def _ask_to_export(self) -> None:
        ask_for_paths(self, "Export into a new folder under", lambda folders: self._export(folders[0]), "folder")

    def _export(self, parent: Path) -> None:
        assert self.bench.validation
        summary = self.bench.validation
        folder = unused_path(parent, f"{summary.dataset} {self.condition.value}")
        note = " ".join((f"{self.source.text()}. {self.condition.currentText()}.", self.caveat.text()))
        files = {"summary.json": summary.to_json(), **self.figures.as_files()}
        pictures = plot_pictures(self._part(summary), note)

        def write(_: Progress) -> None:
            folder.mkdir()
            for name, content in (files | {f"{name}.png": png_of(each) for name, each in pictures.items()}).items():
                write_whole(folder / name, content)

        self.bench.export(write, "the plots and tables", folder)
