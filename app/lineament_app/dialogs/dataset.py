"""The fields that validation and calibration share: which data, and which system."""

from typing import Any

from PySide6.QtWidgets import QWidget

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.recognisers import BUILTIN, BUILTIN_RECOGNISERS, RECOGNISERS
from lineament_app.jobs import Lane
from lineament_app.widgets.controls import Choice, label
from lineament_app.widgets.fields import PathField
from lineament_app.widgets.layout import column, panel
from lineament_app.workbench import Workbench

TRAINED = "trained"
BUILT_IN = BUILTIN, *BUILTIN_RECOGNISERS
EVERYONE = {None: "Everyone"}


class DatasetFields:
    def __init__(self, owner: QWidget, bench: Workbench, dataset: str, preferred_split: str, trains: bool) -> None:
        self._owner, self._bench, self._preferred_split = owner, bench, preferred_split
        self.path = PathField(dataset, "folder", hint="SCface, Quis-Campi or a CSV list")
        self.path.edited.connect(self._read_splits)
        self.split = Choice(EVERYONE)
        ready = {name: name for name, source in RECOGNISERS.items() if trains or not source.needs_training}
        self.recogniser = Choice(ready | {TRAINED: "One that you trained"}, "Recogniser")
        self.recogniser.chosen.connect(lambda _: self._explain_recogniser())
        self.weights, self.licence = PathField("", "folder"), label(role="small", wrap=True)
        self.weights.setAccessibleName("The recogniser's folder")
        self.fusion = Choice({None: "The default", **FUSION_RULES})
        recogniser = panel(column(self.recogniser, self.weights, self.licence, spacing=4))
        self.rows: dict[str, QWidget] = {"Data set": self.path, "People": self.split}
        self.rows |= {"Recogniser": recogniser, "Fusion rule": self.fusion}
        self._read: object = None
        self._explain_recogniser()
        self._read_splits()

    @property
    def options(self) -> dict[str, Any]:
        name, folder = self.recogniser.value, self.weights.path
        if name == TRAINED and not folder:
            raise LineamentError("Choose the folder that 'lineament train' wrote.")
        recogniser = str(folder) if name == TRAINED else f"{name}={folder}" if folder and name not in BUILT_IN else name
        return {"split": self.split.value, "recogniser": recogniser, "fusion": self.fusion.value}

    def _explain_recogniser(self) -> None:
        source = RECOGNISERS.get(self.recogniser.value)
        self.licence.setText(
            f"{source.title}. Licence: {source.licence}" if source else "The folder that 'lineament train' wrote"
        )
        self.weights.editor.setPlaceholderText("A folder, or download" if source else "")
        self.weights.setVisible(self.recogniser.value not in BUILT_IN)

    def _read_splits(self) -> None:
        if (path := self.path.path) is None or path == self._read:
            return
        self._read = path

        def read(_: Progress) -> list[str]:
            from lineament.validation.datasets import read_dataset

            return sorted(read_dataset(path).splits)

        def offer(splits: list[str]) -> None:
            self.split.offer(EVERYONE | {name: f"The {name} split" for name in splits})
            self.split.select(self._preferred_split)

        # A data set that cannot be read is reported when it is run.
        self._bench.jobs.start(Lane.LOAD, read, offer, failed=lambda _: offer([]), owner=self._owner)
