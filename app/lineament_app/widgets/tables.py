"""Read-only tables and lists of named values."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QHeaderView, QTableView, QWidget

from lineament_app.theme import font
from lineament_app.widgets.controls import ElidedLabel, label, one_line, tip

Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT_PX = 30


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QWidget, numeric: Collection[int]) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = []
        self.rows: Sequence[Sequence[str]] = []
        self.numeric = numeric
        self.strong: Collection[int] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.rows[index.row()][index.column()])
        if role == Qt.ItemDataRole.FontRole and index.row() in self.strong:
            return font(strong=True)
        return self._cell(self.rows[index.row()], index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self._cell(self.headers, section, role) if orientation == Qt.Orientation.Horizontal else None

    def _cell(self, texts: Sequence[str], place: int, role: int) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if place in self.numeric else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return one_line(texts[place]) if role == Qt.ItemDataRole.DisplayRole else None


class Table(QTableView):
    """Column `wide` takes the spare width. `chosen` tells of the user's choices only."""

    chosen = Signal(int)

    def __init__(self, name: str, wide: int = 0, numeric: Collection[int] = (), selectable: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._model, self._wide = _Rows(self, numeric), wide
        self.setModel(self._model)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT_PX)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.SingleSelection if selectable else modes.NoSelection)
        self._filling = False
        self._rows_shown: int | None = None
        self.selectionModel().selectionChanged.connect(self._tell)

    @property
    def headers(self) -> Sequence[str]:
        return self._model.headers

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._model.rows

    def fill(
        self, headers: Sequence[str], rows: Sequence[Sequence[str]], current: int = -1, strong: Collection[int] = ()
    ) -> None:
        self._filling = True
        if (headers, rows) != (self._model.headers, self._model.rows):
            self._model.beginResetModel()
            self._model.headers, self._model.rows, self._model.strong = headers, rows, strong
            self._model.endResetModel()
            self._fit()
        if current >= 0:
            self.selectRow(current)
        self._filling = False

    def show_rows(self, count: int) -> None:
        """Fixes the height at this many rows."""
        self._rows_shown = count
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Only in view, where it has the window's style."""
        if not (self.isVisible() and self.headers):
            return
        for place in range(len(self.headers)):
            if place != self._wide:
                self.resizeColumnToContents(place)
                self.setColumnWidth(place, min(self.columnWidth(place) + 4, 260))
        self.horizontalHeader().setSectionResizeMode(self._wide, QHeaderView.ResizeMode.Stretch)
        if self._rows_shown is not None:
            self.setFixedHeight(self.horizontalHeader().sizeHint().height() + self._rows_shown * ROW_HEIGHT_PX + 2)

    def _tell(self) -> None:
        if not self._filling and (chosen := self.selectionModel().selectedRows()):
            self.chosen.emit(chosen[0].row())


class Facts(QWidget):
    """Named values in a row, each name above its value."""

    def __init__(self, shares: Mapping[str, int]) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        self.values = {name: ElidedLabel() for name in shares}
        for place, (name, share) in enumerate(shares.items()):
            grid.addWidget(label(name, "small"), 0, place)
            grid.addWidget(self.values[name], 1, place)
            grid.setColumnStretch(place, share)

    def state(self, values: Mapping[str, str]) -> None:
        for name, shown in self.values.items():
            shown.setText(values.get(name) or "–")
