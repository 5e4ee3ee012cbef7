"""Calibrating on a laboratory's own data, and choosing a calibration for a case."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from lineament.base.destinations import unused_path
from lineament.case.actions import CALIBRATION_CHOSEN
from lineament.casework.standing import recogniser_of
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS
from lineament_app.dialogs.dataset import DatasetFields
from lineament_app.dialogs.dialog import Dialog
from lineament_app.jobs import Lane
from lineament_app.preferences import calibrations_folder
from lineament_app.widgets.controls import Choice
from lineament_app.widgets.fields import PathField
from lineament_app.widgets.layout import form
from lineament_app.workbench import Workbench

OTHER_FILE = "other"


class CalibrateDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, dataset: str = "") -> None:
        super().__init__(parent, bench, "Calibrate on your own data", "Calibrate")
        self.data = DatasetFields(self, bench, dataset, preferred_split="calibration", trains=False)
        self.name = QLineEdit(placeholderText="Such as: Town centre cameras, by day")
        self.real = QCheckBox("The probes come from real cameras, like those in casework")
        self.lay_out(
            "Use mugshots and probes of known people, taken on different days. A calibration on real cameras gives a "
            "likelihood ratio with its verbal strength; any other gives an indicative one.",
            form({"Name": self.name, **self.data.rows, "": self.real}),
            width=600,
        )

    def submit(self) -> None:
        name, real, dataset = self.name.text().strip(), self.real.isChecked(), self.required(self.data.path)
        if not name:
            raise LineamentError("Give the calibration a name: reports will cite it.")
        if not dataset.exists():
            raise LineamentError(f"{dataset}: no such data set.")
        bench, options = self.bench, self.data.options

        def work(progress: Progress) -> Path:
            from lineament.training.calibration import calibrate

            calibrations_folder().mkdir(parents=True, exist_ok=True)
            path = unused_path(calibrations_folder(), name, ".json")
            calibration = calibrate(dataset, path, name=name, real_cameras=real, progress=progress, **options)
            bench.validation = calibration.validation or bench.validation
            return path

        def announce(path: Path) -> None:
            bench.said.emit(f"The calibration is ready, at {path}. Choose it in the Case menu.", "good")

        bench.run(Lane.VALIDATION, work, announce, title=f"Calibrating {name}")
        self.accept()


class ChooseCalibrationDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        super().__init__(parent, bench, "The case's recogniser and calibration", "Use it")
        own = {path: path.stem for path in sorted(calibrations_folder().glob("*.json"))}
        built_in = {name: f"Built-in, for the {name} recogniser (indicative)" for name in BUILTIN_RECOGNISERS}
        self.choice = Choice({**built_in, **own, OTHER_FILE: "From a file…"})
        case = bench.open_session.case
        self.choice.select(recogniser_of(case))
        self.file = PathField(filters="Calibrations (*.json)")
        self._form = form({"Calibration": self.choice, "File": self.file})
        self.choice.chosen.connect(lambda value: self._form.setRowVisible(self.file, value == OTHER_FILE))
        self._form.setRowVisible(self.file, False)
        chosen = case.log.latest(CALIBRATION_CHOSEN)
        usual = f"the built-in one, for the {recogniser_of(case) or 'best installed'} recogniser"
        self.lay_out(
            f"In use now: {chosen.summary if chosen else usual}. The case keeps a copy of the one "
            "that you choose, for comparisons from now on. Earlier results stay as they are.",
            self._form,
        )

    def submit(self) -> None:
        case, path = self.bench.open_session.case, self.choice.value
        path = self.required(self.file) if path == OTHER_FILE else path

        def choose(progress: Progress) -> None:
            from lineament.casework.computing import choose_calibration
            from lineament.recognition.calibration import read_calibration

            choose_calibration(case, path if path in BUILTIN_RECOGNISERS else read_calibration(path), progress)

        self.work(Lane.CASEWORK, choose, lambda _: self.bench.choose())
