"""A small vector plot: curves, marked points and two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportlab.lib.colors import Color, HexColor, white
from reportlab.platypus import Flowable

from lineament.report.fonts import BOLD, REGULAR, width_em
from lineament.report.text import CENTRE, GREY, INK, NAVY, RIGHT, RULE, Style, draw_text

MARK = HexColor("#d55e00")
SMALL = Style(6.6, colour=GREY)
LEFT_PT, BOTTOM_PT, RIGHT_PT, TOP_PT = 40, 28, 12, 28


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: dict[float, str]  # rising; the first and last are the axis's ends
    scale: Callable[[float], float] = float

    def share(self, value: float) -> float:
        """How far along the axis the value lies. One beyond an end lies on that end."""
        low, *_, high = self.ticks
        return (self.scale(min(max(value, low), high)) - self.scale(low)) / (self.scale(high) - self.scale(low))

    def holds(self, value: float) -> bool:
        return min(self.ticks) <= value <= max(self.ticks)


@dataclass(frozen=True)
class Curve:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    colour: Color = NAVY
    dashed: bool = False


class Plot(Flowable):
    def __init__(
        self, title: str, x: Axis, y: Axis, curves: Sequence[Curve], marks: Sequence[tuple[str, float, float]] = ()
    ) -> None:
        super().__init__()
        self.title, self.x, self.y, self.curves, self.marks = title, x, y, curves, marks
        self.width, self.height = 240, 190

    def draw(self) -> None:
        draw_text(self.canv, LEFT_PT, self.height - 10, self.title, Style(8.2, BOLD))
        self._draw_axes()
        self._draw_curves()
        self._draw_marks()

    def _at(self, x: float, y: float) -> tuple[float, float]:
        across, up = self.width - LEFT_PT - RIGHT_PT, self.height - BOTTOM_PT - TOP_PT
        return LEFT_PT + self.x.share(x) * across, BOTTOM_PT + self.y.share(y) * up

    def _draw_axes(self) -> None:
        canvas, right, top = self.canv, self.width - RIGHT_PT, self.height - TOP_PT
        canvas.setLineWidth(0.35)
        canvas.setStrokeColor(RULE)
        for value, label in self.x.ticks.items():
            x, _ = self._at(value, 0)
            canvas.line(x, BOTTOM_PT, x, top)
            draw_text(canvas, x, BOTTOM_PT - 10, label, SMALL.aligned(CENTRE))
        for value, label in self.y.ticks.items():
            _, y = self._at(0, value)
            canvas.line(LEFT_PT, y, right, y)
            draw_text(canvas, LEFT_PT - 5, y - 2.3, label, SMALL.aligned(RIGHT))
        draw_text(canvas, (LEFT_PT + right) / 2, BOTTOM_PT - 21, self.x.title, Style(6.8, align=CENTRE))
        canvas.saveState()
        canvas.rotate(90)
        draw_text(canvas, (BOTTOM_PT + top) / 2, -8, self.y.title, Style(6.8, align=CENTRE))
        canvas.restoreState()

    def _draw_curves(self) -> None:
        canvas, key_x, key_y = self.canv, float(LEFT_PT), self.height - 19
        for curve in self.curves:
            path, pen_down = canvas.beginPath(), False
            for x, y in zip(curve.x, curve.y, strict=True):
                inside = self.x.holds(x) and self.y.holds(y)
                if inside:
                    (path.lineTo if pen_down else path.moveTo)(*self._at(x, y))
                pen_down = inside
            path.moveTo(key_x, key_y)
            path.lineTo(key_x + 11, key_y)
            canvas.setStrokeColor(curve.colour)
            canvas.setLineWidth(0.9 if curve.dashed else 1.3)
            canvas.setDash([2.5, 1.6] if curve.dashed else [])
            canvas.drawPath(path)
            draw_text(canvas, key_x + 14, key_y - 2.3, curve.name, SMALL)
            key_x += 21 + width_em(curve.name, REGULAR) * SMALL.size
        canvas.setDash([])
        if self.marks:
            self._dot(key_x + 2, key_y, filled=True)
            draw_text(canvas, key_x + 7, key_y - 2.3, "This case", SMALL)

    def _draw_marks(self) -> None:
        """A mark beyond the axes is hollow. A label that would overprint a mark or another label is left out."""
        for _, x, y in self.marks:
            self._dot(*self._at(x, y), filled=self.x.holds(x) and self.y.holds(y))
        first, taken = self.curves[0], [self._at(x, y) for _, x, y in self.marks]
        rising = (first.y[-1] - first.y[0]) * (first.x[-1] - first.x[0]) > 0
        for label, *point in self.marks:
            x, y = self._at(*point)
            x, y = x + (-11 if self.x.share(point[0]) > 0.9 else 11), y + (-7 if rising else 7)  # clear of the curve
            y = min(max(y, BOTTOM_PT + 6), self.height - TOP_PT - 7)
            if label and all(abs(x - other_x) > 10 or abs(y - other_y) > 6 for other_x, other_y in taken):
                taken += [(x - 5, y), (x + 5, y)]
                draw_text(self.canv, x, y - 2.3, label, Style(6.4, BOLD, INK, CENTRE))

    def _dot(self, x: float, y: float, filled: bool) -> None:
        self.canv.setLineWidth(0.5 if filled else 1)
        self.canv.setStrokeColor(white if filled else MARK)
        self.canv.setFillColor(MARK if filled else white)
        self.canv.circle(x, y, 2.8 if filled else 2.3, fill=1)
