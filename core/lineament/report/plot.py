"""Small vector charts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reportlab.lib.colors import Color, HexColor, white
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from lineament.recognition.result import format_lr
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


def ratio_axis(log10_lrs: Iterable[float]) -> Axis:
    """Powers of ten, wide enough for these."""
    reach = min(math.ceil(max(map(abs, (*log10_lrs, 2.0)))), 6)
    powers = range(-reach, reach + 1, 1 if reach < 4 else reach)
    return Axis("Likelihood ratio", {float(power): format_lr(power) for power in powers})


class RatioLine(Flowable):
    """Likelihood ratios on a line, with the range that the calibration supports drawn thick."""

    def __init__(self, marks: Sequence[tuple[str, float]], bounds: Sequence[float], width: float) -> None:
        super().__init__()
        self.marks, self.bounds, self.width, self.height = marks, bounds, width, 52
        self.axis = ratio_axis([*bounds, *(value for _, value in marks)])

    def draw(self) -> None:
        canvas, y = self.canv, 30
        if self.bounds:
            canvas.setFillColor(RULE)
            left, right = self._at(min(self.bounds)), self._at(max(self.bounds))
            canvas.rect(left, y - 3, right - left, 6, stroke=0, fill=1)
        canvas.setLineWidth(0.5)
        canvas.setStrokeColor(GREY)
        canvas.line(self._at(-math.inf), y, self._at(math.inf), y)
        for value, label in self.axis.ticks.items():
            canvas.line(self._at(value), y - 5, self._at(value), y + 3)
            draw_text(canvas, self._at(value), y - 14, label, Style(7.4, colour=GREY, align=CENTRE))
        for share, words in (0.25, "Favours someone else"), (0.5, "Neither"), (0.75, "Favours the same person"):
            draw_text(canvas, self.width * share, 3, words, Style(7.4, align=CENTRE))
        labelled = -math.inf
        for label, value in sorted(self.marks, key=lambda mark: mark[1]):
            _dot(canvas, self._at(value), y, filled=True)
            if self._at(value) > labelled + 16:
                labelled = self._at(value)
                draw_text(canvas, labelled, y + 7, label, Style(7, BOLD, INK, CENTRE))

    def _at(self, log10_lr: float) -> float:
        return 20 + self.axis.share(log10_lr) * (self.width - 40)


class Plot(Flowable):
    def __init__(
        self, title: str, x: Axis, y: Axis, curves: Sequence[Curve], marks: Sequence[tuple[str, float, float]] = ()
    ) -> None:
        super().__init__()
        self.title, self.x, self.y, self.curves, self.marks = title, x, y, curves, marks
        self.width, self.height = 240, 172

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
            _dot(self.canv, key_x + 2, key_y, filled=True)
            draw_text(canvas, key_x + 7, key_y - 2.3, "This case", SMALL)

    def _draw_marks(self) -> None:
        """A mark beyond the axes is hollow. A label that would overprint a mark or another label is left out."""
        if not self.marks:
            return
        for _, x, y in self.marks:
            _dot(self.canv, *self._at(x, y), filled=self.x.holds(x) and self.y.holds(y))
        first, taken = self.curves[0], [self._at(x, y) for _, x, y in self.marks]
        rising = (first.y[-1] - first.y[0]) * (first.x[-1] - first.x[0]) > 0
        for label, *point in self.marks:
            x, y = self._at(*point)
            x, y = x + (-11 if self.x.share(point[0]) > 0.9 else 11), y + (-7 if rising else 7)  # clear of the curve
            y = min(max(y, BOTTOM_PT + 6), self.height - TOP_PT - 7)
            if label and all(abs(x - other_x) > 10 or abs(y - other_y) > 6 for other_x, other_y in taken):
                taken += [(x - 5, y), (x + 5, y)]
                draw_text(self.canv, x, y - 2.3, label, Style(6.4, BOLD, INK, CENTRE))


def _dot(canvas: Canvas, x: float, y: float, filled: bool) -> None:
    canvas.setLineWidth(0.5 if filled else 1)
    canvas.setStrokeColor(white if filled else MARK)
    canvas.setFillColor(MARK if filled else white)
    canvas.circle(x, y, 2.8 if filled else 2.3, fill=1)
