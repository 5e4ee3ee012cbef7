"""Sets plain text. It knows no markup, so nothing that a user types can become any."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from reportlab.lib.colors import Color, HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from lineament.report.fonts import BOLD, MONO, REGULAR, printable, runs, starts_right_to_left, width_em

INK, GREY, RULE, TINT = HexColor("#1c2430"), HexColor("#586373"), HexColor("#cdd3dc"), HexColor("#f2f4f8")
NAVY, AMBER, AMBER_TINT = HexColor("#1d3a5f"), HexColor("#9a4a00"), HexColor("#fdf4e7")
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
WORD = re.compile(r"[\u2e80-\u9fff][\u3001\u3002\uff01-\uff1f]* *|[^ \u2e80-\u9fff]+ *| +")  # Chinese breaks anywhere


@dataclass(frozen=True)
class Style:
    size: float = 9.2
    font: str = REGULAR
    colour: Color = INK
    align: float = LEFT
    before: float = 0
    after: float = 0
    room: float = 0  # that must be left on the page, so that a heading is not stranded

    @property
    def leading(self) -> float:
        return self.size * 1.42

    def aligned(self, align: float) -> "Style":
        return replace(self, align=align)


BODY = Style(after=6)
NOTE = Style(7.8, colour=GREY, before=4, after=6)
CELL = Style(8.2)
STRONG_CELL = Style(8.2, BOLD)
LABEL = Style(7.4, colour=GREY)
HASH = Style(7.2, MONO)
TITLE = Style(19, BOLD, NAVY, after=4)
HEADING = Style(13.5, BOLD, NAVY, before=18, after=7, room=70)
SUBHEADING = Style(10, BOLD, NAVY, before=10, after=4, room=85)


class Line(NamedTuple):
    text: str
    right_to_left: bool


class Text(Flowable):
    """Wraps, and flows over pages."""

    def __init__(self, text: str, style: Style = BODY) -> None:
        super().__init__()
        self.text, self.look = text, style
        self.spaceBefore, self.spaceAfter = style.before, style.after
        self.lines: list[Line] = []
        self.width = 0.0

    def wrap(self, width: float, _height: float) -> tuple[float, float]:
        if not self.lines or (self.text and width != self.width):
            self.lines = list(break_lines(self.text, self.look, width)) or [Line("", False)]
        self.width, self.height = width, len(self.lines) * self.look.leading
        return self.width, self.height

    def split(self, width: float, height: float) -> list[Flowable]:
        self.wrap(width, height)
        fitting = min(int(height / self.look.leading), len(self.lines) - 2)  # never one line alone on a page
        if fitting < 2:
            return []
        first, rest = Text("", replace(self.look, after=0)), Text("", replace(self.look, before=0))
        first.lines, rest.lines = self.lines[:fitting], self.lines[fitting:]
        return [first, rest]

    def draw(self) -> None:
        for number, line in enumerate(self.lines):
            flush_right = line.right_to_left and len(self.lines) > 1 and self.look.align == LEFT
            style = self.look.aligned(RIGHT) if flush_right else self.look
            baseline = self.height - number * style.leading - style.size * 1.07
            _draw_line(self.canv, self.width * style.align, baseline, line, style)


def draw_text(canvas: Canvas, x: float, y: float, text: str, style: Style, width: float = 1000) -> None:
    """One line, aligned on `x` and shortened to `width`."""
    first, *more = [*break_lines(" ".join(text.split()), style, width - style.size)] or [Line("", False)]
    _draw_line(canvas, x, y, first._replace(text=first.text + "…") if more else first, style)


def break_lines(text: str, style: Style, width: float) -> Iterator[Line]:
    room_em = width / style.size
    for paragraph in map(printable, text.splitlines()):
        right_to_left, line, used_em = starts_right_to_left(paragraph), "", 0.0
        for word in WORD.findall(paragraph):
            for piece in _pieces(word, style.font, room_em):
                if line and used_em + width_em(piece.rstrip(), style.font) > room_em:
                    yield Line(line.rstrip(), right_to_left)
                    line, used_em = "", 0.0
                line, used_em = line + piece, used_em + width_em(piece, style.font)
        yield Line(line.rstrip(), right_to_left)


def _pieces(word: str, font: str, room_em: float) -> list[str]:
    """A word too long for a line breaks after a path's slashes or, failing that, anywhere."""
    if width_em(word.rstrip(), font) <= room_em:
        return [word]
    parts = re.split(r"(?<=[/\\])", word)
    return [piece for part in parts for piece in ([part] if width_em(part, font) <= room_em else part)]


def _draw_line(canvas: Canvas, x: float, y: float, line: Line, style: Style) -> None:
    stretches = runs(line.text, style.font, line.right_to_left)
    width = style.align and style.size * sum(width_em(text, font) for font, text in stretches)
    cursor = canvas.beginText(x - width * style.align, y)
    cursor.setFillColor(style.colour)
    for font, text in stretches:
        cursor.setFont(font, style.size)
        cursor.textOut(text)
    canvas.drawText(cursor)
