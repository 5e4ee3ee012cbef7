"""Flows a story onto pages that have a header, a footer and a number, and attaches the results."""

from dataclasses import dataclass
from io import BytesIO

from reportlab import rl_config
from reportlab.lib.colors import Color
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Flowable, Frame, PageTemplate

from lineament.base.version import __version__
from lineament.progress import Progress
from lineament.report.fonts import BOLD, REGULAR, loaded
from lineament.report.layout import WIDTH, Story
from lineament.report.results import ATTACHMENT
from lineament.report.text import AMBER, CENTRE, LABEL, RIGHT, RULE, Style, Text, draw_text

PAPERS = {"A4": A4, "Letter": LETTER}
MARGIN = 56
NO_PADDING = {f"{side}Padding": 0 for side in ("left", "bottom", "right", "top")}
rl_config.useA85 = 0  # it would make every picture a quarter larger


@dataclass(frozen=True)
class Furniture:
    """What every page carries around its text."""

    title: str
    author: str
    header: tuple[str, str]  # left and right
    footer: str
    paper: str
    draft: bool


def text_height(paper: str) -> float:
    return PAPERS[paper][1] - 2 * MARGIN


def typeset(story: Story, furniture: Furniture, results: bytes, progress: Progress) -> bytes:
    story = [part for block in story for part in (*_room_for(block), block)]
    stream, (width, height) = BytesIO(), PAPERS[furniture.paper]
    frame = Frame((width - WIDTH) / 2, MARGIN, WIDTH, text_height(furniture.paper), **NO_PADDING)

    def begin_page(canvas: Canvas, _: BaseDocTemplate) -> None:
        progress.report(1 - len(story) / blocks, "Setting the pages")
        _furnish(canvas, furniture)

    blocks, document = len(story), _Document(stream, pagesize=(width, height), lang="en-GB")
    document.title, document.author = (
        text.encode(errors="replace").decode() for text in (furniture.title, furniture.author)
    )
    document.subject, document.creator = "Forensic facial comparison", f"Lineament {__version__}"
    document.initialFontName = loaded(REGULAR).fontName  # otherwise Helvetica is named, and not embedded
    document.addPageTemplates(PageTemplate(frames=[frame], onPage=begin_page))
    document.build(story)

    canvas, pages = document.canv, document.page
    for page in range(1, pages + 1):
        canvas.beginForm(f"number{page}")
        draw_text(canvas, (width + WIDTH) / 2, 32, f"Page {page} of {pages}", LABEL.aligned(RIGHT))
        canvas.endForm()
    _attach(canvas, results)
    canvas.showOutline()
    canvas.save()
    return stream.getvalue()


def _room_for(block: Flowable) -> Story:
    return [CondPageBreak(block.look.room)] if isinstance(block, Text) and block.look.room else []


class _Document(BaseDocTemplate):
    _doSave = False  # the pages are numbered once their count is known


def _furnish(canvas: Canvas, furniture: Furniture) -> None:
    width, height = PAPERS[furniture.paper]
    left, right = (width - WIDTH) / 2, (width + WIDTH) / 2
    canvas.saveState()
    canvas.setStrokeColor(RULE)
    canvas.setLineWidth(0.5)
    if canvas.getPageNumber() > 1:
        draw_text(canvas, left, height - 36, furniture.header[0], LABEL, 190)
        draw_text(canvas, right, height - 36, furniture.header[1], LABEL.aligned(RIGHT), 190)
        canvas.line(left, height - 42, right, height - 42)
    canvas.line(left, 43, right, 43)
    draw_text(canvas, left, 32, furniture.footer, LABEL)
    canvas.doForm(f"number{canvas.getPageNumber()}")
    if furniture.draft:
        draw_text(canvas, width / 2, height - 36, "DRAFT: not signed", Style(9, BOLD, AMBER, CENTRE))
        canvas.translate(width / 2, height / 2)
        canvas.rotate(50)
        draw_text(canvas, 0, -50, "DRAFT", Style(150, BOLD, Color(0.945, 0.945, 0.955), CENTRE))
    canvas.restoreState()


def _attach(canvas: Canvas, results: bytes) -> None:
    """reportlab has no call for attachments, so this builds the objects of ISO 32000, 7.11.4."""
    document, name = canvas._doc, pdfdoc.PDFString(ATTACHMENT)
    kind = pdfdoc.PDFDictionary({"Type": "/EmbeddedFile", "Subtype": "/application#2Fjson"})
    content = document.Reference(pdfdoc.PDFStream(kind, results, [pdfdoc.PDFZCompress]))
    file = pdfdoc.PDFDictionary(
        {"Type": "/Filespec", "F": name, "UF": name, "EF": pdfdoc.PDFDictionary({"F": content})}
    )
    tree = pdfdoc.PDFDictionary({"Names": pdfdoc.PDFArray([name, document.Reference(file)])})
    document.Catalog.Names = pdfdoc.PDFDictionary({"EmbeddedFiles": tree})
