"""Labels, buttons and choosers. All of them show users' text as it is, never as markup."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QListView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from lineament.base.text import with_controls_shown
from lineament_app.theme import icon


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def one_line(text: str) -> str:
    """For a name or a summary beside other text, which it must neither break nor reverse."""
    return " ".join(with_controls_shown(text).splitlines())


def tip(text: str) -> str:
    """A tool tip always reads markup, so the text is escaped."""
    return f"<p style='white-space: pre-wrap'>{html.escape(with_controls_shown(text))}</p>" if text else ""


class _Button(QPushButton):
    def setText(self, text: str) -> None:
        super().setText(text)
        self.setAccessibleName(text or self.accessibleName())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left to Qt, Enter on Cancel would press a dialog's main button, and an arrow would choose in silence."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
            return
        before = self.group().checkedButton() if self.group() else None
        super().keyPressEvent(event)
        if before and (chosen := self.group().checkedButton()) and chosen is not before:
            chosen.click()


def button(text: str, action: Callable[[], object], icon_name: str = "", role: str = "", hint: str = "") -> QPushButton:
    result = _Button(text.replace("&", "&&"), autoDefault=False)
    result.setProperty("role", role)
    result.setToolTip(tip(hint))
    result.setAccessibleName(text or hint)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        result.setIcon(icon(icon_name, "#FFFFFF" if role == "primary" else None, gap=0.25 if text else 0))
        result.setIconSize(QSize(20 if text else 16, 16))
    result.clicked.connect(lambda: action())
    return result


def menu_button(text: str, actions: Mapping[str, Callable[[], object]], icon_name: str = "") -> QPushButton:
    result = button(text, lambda: None, icon_name, "menu")
    menu = QMenu(result)
    for name, action in actions.items():
        menu.addAction(name).triggered.connect(lambda _=False, action=action: action())
    result.setMenu(menu)
    return result


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property that the style sheet reads."""
    widget.setProperty(name, value)
    widget.style().polish(widget)
    widget.update()


class ElidedLabel(QLabel):
    """One line that shortens itself rather than widen the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))
        self.setToolTip(tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Choice(QComboBox):
    """A drop-down list of values with titles. `chosen` tells of the user's choices only."""

    chosen = Signal(object)

    def __init__(self, titles: Mapping[Any, str] | None = None, name: str = "", characters: int = 12) -> None:
        super().__init__(minimumContentsLength=characters)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setView(QListView())
        self.setMaxVisibleItems(16)
        self._values: list[Any] = []
        self._titles: list[str] = []
        self.offer(titles or {})
        self.activated.connect(self._tell)  # a lambda would keep alive a list that never gets a parent

    def _tell(self, _: int) -> None:
        self.chosen.emit(self.value)

    def offer(self, titles: Mapping[Any, str]) -> None:
        if list(titles) == self._values and list(titles.values()) == self._titles:
            return
        before, self._values, self._titles = self.value, list(titles), list(titles.values())
        self.clear()
        self.addItems(self._titles)
        self.select(before)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(640, self.view().sizeHintForColumn(0) + 32))
        super().showPopup()

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - 44
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a list must not change a recorded answer

    def select(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))


class Segments(QFrame):
    """A few choices side by side. `chosen` tells of the user's choices only."""

    chosen = Signal(object)

    def __init__(self, titles: Mapping[Any, str], name: str) -> None:
        super().__init__()
        self.setProperty("role", "segments")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        layout = QHBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(2, 2, 2, 2)
        self._group = QButtonGroup(self)
        self.buttons = {value: button(title, lambda: self.chosen.emit(self.value)) for value, title in titles.items()}
        for segment in self.buttons.values():
            segment.setCheckable(True)
            segment.setAccessibleName(f"{name}: {segment.accessibleName()}")
            self._group.addButton(segment)
            layout.addWidget(segment)
        self.select(next(iter(titles)))

    @property
    def value(self) -> Any:
        return next((value for value, segment in self.buttons.items() if segment.isChecked()), None)

    def select(self, value: Any) -> None:
        """A value that is not offered leaves nothing chosen."""
        self._group.setExclusive(False)
        for offered, segment in self.buttons.items():
            segment.setChecked(offered == value)
        self._group.setExclusive(True)
