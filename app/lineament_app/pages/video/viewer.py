"""The left of the Video page: the picture, the time line and the controls."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QFrame, QLineEdit

from lineament.video.index import Index, clock
from lineament.video.reading import FIELD_TITLES, PIXEL_ASPECT_RANGE, usual_reading
from lineament.video.tracks import Search
from lineament_app.pages.video.player import Player
from lineament_app.pages.video.screen import FrameView, Timeline
from lineament_app.theme import ON_STAGE, STAGE_CAUTION, icon
from lineament_app.widgets.controls import Choice, button, label, tip
from lineament_app.widgets.image_view import Framing
from lineament_app.widgets.layout import STRETCH, column, row
from lineament_app.widgets.notices import Notice


class Viewer(QFrame):
    reading_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._player: Player | None = None
        self._search: Search | None = None
        self.view, self.timeline, self.notice = FrameView(), Timeline(), Notice()
        self.timeline.sought.connect(lambda number: self.player.go_to(number))
        self.timeline.play_wanted.connect(lambda: self.player.play_or_pause())
        self.back = button("", lambda: self.player.step(-1), "step-back", "quiet", "One frame back")
        self.play = button("", lambda: self.player.play_or_pause(), "play", "quiet", "Play or pause")
        self.forward = button("", lambda: self.player.step(1), "step-forward", "quiet", "One frame on")
        for step in self.back, self.forward:
            step.setAutoRepeat(True)
        self.number = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.number.setAccessibleName("Frame number")
        self.number.setFixedWidth(72)
        self.number.setValidator(QIntValidator(self, bottom=0))
        self.number.setToolTip(tip("Type a frame's number and press Enter. The first is 0."))
        self.number.returnPressed.connect(self._go_to_typed)
        self.length = label(role="muted")
        self.field, self.aspect = Choice(FIELD_TITLES, "Field", 10), Choice(name="Shape of the pixels", characters=14)
        self.field.setToolTip(tip("An interlaced frame holds two pictures, taken a moment apart."))
        self.aspect.setToolTip(tip("Change this if faces look too wide or too narrow."))
        self.field.chosen.connect(lambda field: self._read(field=field))
        self.aspect.chosen.connect(lambda aspect: self._read(pixel_aspect=aspect))
        steps = row(self.back, self.play, self.forward, spacing=0)
        controls = row(steps, label("Frame", "muted"), self.number, self.length, STRETCH, self.field, self.aspect)
        self.setLayout(column((self.view, 1), self.timeline, controls, self.notice, spacing=6, margin=12))

    @property
    def player(self) -> Player:
        assert self._player
        return self._player

    def attach(self, player: Player | None) -> None:
        if self._player:
            self._player.close()
        self._player = player
        if player:
            player.changed.connect(self._show_frame)
            index = player.video.index
            self.aspect.offer(_aspects(index, player.reading.pixel_aspect))
            self.aspect.select(player.reading.pixel_aspect)
            self.field.select(player.reading.field)
            self.length.setText(f"of {len(index) - 1:,}")
            self.view.set_framing(Framing())

    def show_tracks(self, search: Search | None, chosen: int, marks: list[int]) -> None:
        if search is not self._search or self.timeline.maximum() != len(self.player.video) - 1:
            self.timeline.show_tracks(len(self.player.video), search.tracks if search else ())
        self._search, self.timeline.marks = search, marks
        self.view.chosen = self.timeline.chosen = chosen
        self.timeline.update()
        self._show_frame()

    def _show_frame(self) -> None:
        player, search, view = self.player, self._search, self.view
        shown, times_s = player.shown, player.video.index.times_s
        self.timeline.setValue(player.wanted)
        self.play.setIcon(icon("pause" if player.playing else "play"))
        if not (self.number.hasFocus() and self.number.isModified()):
            self.number.setText(str(player.wanted))
        view.boxes_px, view.caption = {}, ""
        view.placeholder = "This frame is damaged, and cannot be decoded." if shown else "Reading the recording…"
        if shown:
            view.caption = f"Frame {shown.number:,}  ·  {clock(times_s[shown.number])}"
            view.caption += "  ·  Damaged: partly invented by the decoder" if shown.damaged else ""
            view.caption_colour = STAGE_CAUTION if shown.damaged else ON_STAGE
            if search and search.reading.pixel_aspect == shown.reading.pixel_aspect:
                view.boxes_px = search.boxes_in(shown.number)
        view.show_image(shown.pixels if shown else None)

    def _go_to_typed(self) -> None:
        self.number.setModified(False)
        self.player.go_to(self.locale().toInt(self.number.text())[0])

    def _read(self, **changes: object) -> None:
        self.player.read_as(replace(self.player.reading, **changes))  # type: ignore[arg-type]
        self.reading_changed.emit()


def _aspects(index: Index, current: float) -> dict[float, str]:
    """Where two are the same, the later title stands."""
    (width, height), usual = index.size_px, usual_reading(index).pixel_aspect
    titles = {current: f"Pixel aspect {current:.3g}", 2.0: "Twice as wide", 0.5: "Twice as tall"}
    titles |= {16 / 9 * height / width: "Fill a 16:9 screen", 4 / 3 * height / width: "Fill a 4:3 screen"}
    titles |= {1.0: "Square pixels"} | ({usual: f"Pixel aspect {usual:.3g}"} if usual != 1 else {})
    return {
        aspect: titles[aspect] for aspect in sorted(titles) if PIXEL_ASPECT_RANGE[0] <= aspect <= PIXEL_ASPECT_RANGE[1]
    }
