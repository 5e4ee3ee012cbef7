"""The blocks that the report is built from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import TypeAlias

from PIL import Image
from reportlab.lib.colors import Color, white
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable, Table

from lineament.report.fonts import BOLD, REGULAR
from lineament.report.text import (
    AMBER,
    BODY,
    CELL,
    CENTRE,
    GREY,
    HEADING,
    LABEL,
    LEFT,
    NAVY,
    RIGHT,
    RULE,
    TINT,
    Style,
    Text,
    draw_text,
)

WIDTH = 480.0  # of the text, in points, on either size of paper
EXAMINER, VERIFIER = "Examiner", "Verifier"  # the signature fields
SIGNATURE_SIZE = (232, 60)
Cell: TypeAlias = str | Flowable | list[Flowable]
Story = list[Flowable]


@dataclass(frozen=True)
class Place:
    """Where a signature's field goes."""

    page: int  # from 0
    box: tuple[int, int, int, int]


class Heading(Text):
    """Gets a bookmark."""

    def __init__(self, text: str, style: Style = HEADING, level: int = 0) -> None:
        super().__init__(text, style)
        self.level = level

    def draw(self) -> None:
        super().draw()
        key = f"{self.canv.getPageNumber()} {self.canv.absolutePosition(0, 0)}"
        self.canv.bookmarkHorizontal(key, 0, self.height + 12)
        self.canv.addOutlineEntry(self.text, key, self.level, closed=True)


class Picture(Flowable):
    """Fitted into a box, with a caption below. A synthetic one says so on its face, so that a copy of it does too."""

    def __init__(
        self,
        image: Image.Image,
        box: tuple[float, float],
        caption: str = "",
        *,
        synthetic: bool = False,
        framed: bool = True,
    ) -> None:
        super().__init__()
        scale = min(box[0] / image.width, box[1] / image.height)
        self.size, self.caption, self.synthetic = (image.width * scale, image.height * scale), caption, synthetic
        self.width, self.height = self.size[0], self.size[1] + (13 if caption else 0)
        self.framed, self.jpeg = framed, BytesIO()
        image.save(self.jpeg, "JPEG", quality=93, subsampling=0)

    def draw(self) -> None:
        (width, height), bottom = self.size, self.height - self.size[1]
        self.canv.drawImage(_Jpeg(BytesIO(self.jpeg.getvalue())), 0, bottom, width, height)
        self.canv.setStrokeColor(RULE)
        self.canv.setLineWidth(0.4)
        self.canv.rect(0, bottom, width, height, stroke=self.framed)
        if self.synthetic:
            self.canv.setFillColor(AMBER)
            self.canv.rect(0, bottom, 42, 9, stroke=0, fill=1)
            draw_text(self.canv, 21, bottom + 2.4, "SYNTHETIC", Style(6, BOLD, white, CENTRE))
        if self.caption:
            draw_text(self.canv, width / 2, 3, self.caption, LABEL.aligned(CENTRE), width + 10)


class _Jpeg(ImageReader):
    """reportlab embeds a JPEG as it is, but to name it decodes it, and keeps the pixels until a garbage collection."""

    _dataA = None

    def getRGBData(self) -> bytes:
        return self.fp.getvalue()


class SignatureBox(Flowable):
    """Notes where on its page it lands, so that the signature's field can go there."""

    def __init__(self, field: str, caption: str, places: dict[str, Place]) -> None:
        super().__init__()
        self.field, self.caption, self.places = field, caption, places
        self.width, self.height = SIGNATURE_SIZE[0], SIGNATURE_SIZE[1] + 13

    def draw(self) -> None:
        self.canv.setStrokeColor(GREY)
        self.canv.setLineWidth(0.5)
        self.canv.rect(0, 13, *SIGNATURE_SIZE)
        draw_text(self.canv, 0, 3, self.caption, LABEL, self.width)
        left, bottom = map(round, self.canv.absolutePosition(0, 13))
        box = left, bottom, left + SIGNATURE_SIZE[0], bottom + SIGNATURE_SIZE[1]
        self.places[self.field] = Place(self.canv.getPageNumber() - 1, box)


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    shares: Sequence[float],
    *,
    text_columns: int = 99,
    width: float = WIDTH,
) -> Table:
    """The columns after the first `text_columns` hold numbers, and are set flush right."""
    aligns = [LEFT if column < text_columns else RIGHT for column in range(len(shares))]
    titles = [Text(title, Style(7.2, BOLD, GREY, align)) for title, align in zip(header, aligns, strict=False)]
    cells = [[_set(cell, CELL.aligned(align)) for cell, align in zip(row, aligns, strict=True)] for row in rows]
    look = [*_cells(4, 2), ("VALIGN", (0, 0), (-1, -1), "TOP"), ("LINEBELOW", (0, 0), (-1, -1), 0.4, RULE)]
    if titles:
        look += [("BACKGROUND", (0, 0), (-1, 0), TINT), ("VALIGN", (0, 0), (-1, 0), "BOTTOM")]
    heading = [titles] if titles else []
    widths = [width * share / sum(shares) for share in shares]
    return _Rows([*heading, *cells], widths, style=look, repeatRows=len(heading), spaceAfter=6)


def facts(pairs: Sequence[tuple[str, Cell]], width: float = WIDTH, label_width: float = 92) -> Table:
    """Leaves out the empty ones."""
    rows = [(Text(label, replace(CELL, colour=GREY)), value) for label, value in pairs if value]
    return table((), rows, (label_width, width - label_width), width=width)


def beside(cells: Sequence[Cell], widths: Sequence[float], valign: str = "TOP", after: float = 6) -> Table:
    look = [*_cells(0, 0), ("VALIGN", (0, 0), (-1, -1), valign)]
    return Table([[_set(cell, CELL) for cell in cells]], widths, style=look, hAlign="LEFT", spaceAfter=after)


def panel(content: Story, bar: Color = NAVY, ground: Color = TINT) -> Table:
    look = [*_cells(10, 6), ("BACKGROUND", (0, 0), (-1, -1), ground), ("LINEBEFORE", (0, 0), (0, -1), 2.5, bar)]
    return Table([[content]], [WIDTH], style=look, spaceAfter=6)


def bullets(items: Sequence[str], style: Style = BODY) -> Story:
    return [beside([Text("•", style), Text(item, style)], (11, WIDTH - 11), after=2.5) for item in items]


class _Rows(Table):
    """Breaks between rows, and inside a row only where that row is long."""

    def split(self, width: float, height: float) -> Story:
        self.splitInRow = 0
        if (parts := super().split(width, height)) or height < 200:
            return parts
        self.splitInRow = 1
        return super().split(width, height)


def _set(cell: Cell, style: Style) -> Story:
    return cell if isinstance(cell, list) else [Text(cell, style) if isinstance(cell, str) else cell]


def _cells(across: float, down: float) -> list[tuple]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    font = ("FONTNAME", (0, 0), (-1, -1), REGULAR)  # otherwise Helvetica is named, and not embedded
    return [font, *((f"{side}PADDING", (0, 0), (-1, -1), size) for side, size in sides.items())]
