"""Rows, columns and cards."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QLayout, QScrollArea, QWidget

from lineament_app.widgets.controls import label

STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a pair gives the item's share of spare room


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margin)


def panel(layout: QLayout, role: str = "", width: int | None = None) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    if width:
        frame.setFixedWidth(width)
    return frame


def card(*items: Item, spacing: int = 8, margin: int = 14, width: int | None = None) -> QFrame:
    return panel(column(*items, spacing=spacing, margin=margin), "card", width)


def form(fields: dict[str, QWidget], stacked: bool = False) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(5 if stacked else 8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    if stacked:
        layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
    for name, widget in fields.items():
        caption = label(name, "small" if stacked else "muted")
        caption.setFixedHeight(22 if stacked else 30)
        if not stacked:
            widget.setMinimumHeight(max(30, widget.minimumHeight()))
        caption.setAlignment(Qt.AlignmentFlag.AlignBottom if stacked else Qt.AlignmentFlag.AlignVCenter)
        widget.setAccessibleName(name)
        layout.addRow(caption, widget)
    return layout


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    return box
