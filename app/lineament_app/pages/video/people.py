"""The right of the Video page: the people who were found, and the chosen one's frames by quality."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from lineament.base.arrays import Rgb
from lineament.base.text import counted
from lineament.video.index import Index, clock
from lineament.video.tracks import Look, Search, spaced
from lineament_app.theme import colours
from lineament_app.widgets.controls import button, label, tip
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.notices import Notice
from lineament_app.widgets.painting import qt_image

THUMBNAIL_PX = 44
LISTED_FRAMES = 12
ROWS_AT_ONCE = 100  # more are added as the list is scrolled, so that a thousand people do not hold up the window
CHECKED = Qt.CheckState.Checked


class People(QFrame):
    """Its signals tell of the user's choices only."""

    person_chosen = Signal(int)  # from 1
    frame_chosen = Signal(int)
    ticks_changed = Signal()

    def __init__(self, use: Callable[[], object], search: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(318)
        self._found: tuple[Search, Index] | None = None
        self.looks: list[Look] = []
        self.heading, self.notice = label("People", "heading"), Notice()
        self.people, self.frames = _list("People found"), _list("The person's frames, the best first")
        self.people.currentRowChanged.connect(lambda place: self.person_chosen.emit(place + 1))
        self.people.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.frames.currentRowChanged.connect(lambda place: self.frame_chosen.emit(self.looks[place].frame))
        self.frames.itemChanged.connect(lambda _: self.ticks_changed.emit())
        self.frames.setToolTip(tip("Ranked by size, sharpness, angle and exposure. Untick one that is obscured."))
        self.frames_heading = label("", "heading")
        self.search = button("Search again", search, role="quiet", hint="Search the whole recording for faces")
        self.use = button(
            "Use as the probe", use, "scan-face", "primary", "The ticked frames become one probe, with one score"
        )
        top = row(self.heading, STRETCH, self.search)
        parts = self.notice, (self.people, 3), self.frames_heading, (self.frames, 5), self.use
        self.setLayout(column(top, *parts, margin=12))

    @property
    def ticked(self) -> list[Look]:
        return [look for place, look in enumerate(self.looks) if self.frames.item(place).checkState() == CHECKED]

    def show_people(self, search: Search | None, index: Index) -> None:
        self._found = (search, index) if search else None
        self.people.blockSignals(True)
        self.people.clear()
        self._list_people(ROWS_AT_ONCE)
        self.people.blockSignals(False)
        self.heading.setText(f"People ({len(search.tracks):,})" if search else "People")

    def show_frames(self, person: int, most_frames: int) -> None:
        """With `person` 0, of nobody."""
        self._list_people(person)
        for shown in self.people, self.frames:
            shown.blockSignals(True)
        self.people.setCurrentRow(person - 1)
        self.frames.clear()
        self.looks = []
        if self._found and person:
            track, index = self._found[0].tracks[person - 1], self._found[1]
            best = track.best_looks(index, most_frames)
            self.looks = sorted(spaced([*best, *track.looks], index, LISTED_FRAMES), key=lambda look: -look.quality)
            for look in self.looks:
                where = f"Frame {look.frame:,}  ·  {clock(index.times_s[look.frame])[:-2]}"
                measures = f"Quality {look.quality:.2f}  ·  {look.eye_distance_px:.0f} px  ·  {abs(look.yaw_deg):.0f}°"
                item = QListWidgetItem(_icon(None), f"{where}\n{measures}", self.frames)
                item.setCheckState(CHECKED if look in best else Qt.CheckState.Unchecked)
        for shown in self.people, self.frames:
            shown.blockSignals(False)
        self.frames_heading.setText(f"Best frames of person {person}" if person else "")

    def show_thumbnail(self, look: Look, pixels: Rgb) -> None:
        if look in self.looks:
            self.frames.blockSignals(True)
            self.frames.item(self.looks.index(look)).setIcon(_icon(pixels))
            self.frames.blockSignals(False)

    def _scrolled(self, value: int) -> None:
        if value == self.people.verticalScrollBar().maximum():
            self._list_people(self.people.count() + ROWS_AT_ONCE)

    def _list_people(self, rows: int) -> None:
        if self._found:
            search, index = self._found
            for number in range(self.people.count() + 1, min(rows, len(search.tracks)) + 1):
                track = search.tracks[number - 1]
                text = f"Person {number}  ·  {counted(len(track.frames), 'frame')}\n{track.span_text(index)}"
                QListWidgetItem(_icon(track.thumbnail), text, self.people)


def _list(name: str) -> QListWidget:
    result = QListWidget()
    result.setIconSize(QSize(THUMBNAIL_PX, THUMBNAIL_PX))
    result.setUniformItemSizes(True)
    result.setAccessibleName(name)
    result.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    result.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return result


def _icon(pixels: Rgb | None) -> QIcon:
    """The same in every state: Qt would tint the chosen row's."""
    pixmap = QPixmap(THUMBNAIL_PX, THUMBNAIL_PX) if pixels is None else QPixmap.fromImage(qt_image(pixels))
    if pixels is None:
        pixmap.fill(QColor(colours().line))
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
