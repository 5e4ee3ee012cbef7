"""A PDF's pages in a scrolling column. A page is drawn, by a worker, only when it comes into view."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from lineament.base.arrays import Rgb
from lineament_app.jobs import Jobs, Lane
from lineament_app.theme import ON_STAGE_MUTED, font
from lineament_app.widgets.painting import paint_focus, paint_stage, qt_image

GAP_PX, WIDEST_PX = 18, 900


def page_shapes(pdf: bytes) -> list[float]:
    """Each page's height over its width. PDFium is not thread-safe: call this on the documents lane only."""
    from pypdfium2 import PdfDocument

    with PdfDocument(pdf) as document:
        return [height / width for width, height in map(document.get_page_size, range(len(document)))]


def _render(pdf: bytes, index: int, width_px: int) -> Rgb:
    from pypdfium2 import PdfDocument

    with PdfDocument(pdf) as document:
        page = document[index]
        return page.render(scale=(width_px - 0.01) / page.get_width(), rev_byteorder=True).to_numpy()[..., :3].copy()


class PdfView(QAbstractScrollArea):
    def __init__(self, jobs: Jobs, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(30)
        self.placeholder = ""
        self.images: dict[int, QImage] = {}
        self._jobs, self._pdf, self._drawing = jobs, b"", False
        self._shapes: Sequence[float] = ()
        self._drawn_as: dict[int, tuple[bytes, int]] = {}

    def show_pdf(self, pdf: bytes, shapes: Sequence[float]) -> None:
        """The old pages stay in view until the new ones are drawn."""
        self._pdf, self._shapes = pdf, shapes
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.viewport().rect())
        with QPainter(self.viewport()) as painter:
            paint_stage(painter, area)
            painter.setFont(font())
            painter.setPen(QColor(ON_STAGE_MUTED))
            painter.drawText(
                area.adjusted(30, 0, -30, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder
            )
            for index, place in enumerate(self._places()):
                place.translate(0, -self.verticalScrollBar().value())
                if place.intersects(area):
                    painter.fillRect(place, Qt.GlobalColor.white)
                    if image := self.images.get(index):
                        place.setHeight(image.height() * place.width() / image.width())  # pixel for pixel, so sharp
                        painter.drawImage(place, image)
                    self._ask_for(index, round(place.width() * self.devicePixelRatioF()))
            paint_focus(painter, self)

    def _places(self) -> list[QRectF]:
        width = min(self.viewport().width() - 2 * GAP_PX, WIDEST_PX)
        places, top = [], GAP_PX
        for shape in self._shapes:
            places.append(QRectF((self.viewport().width() - width) // 2, top, width, round(width * shape)))
            top += round(width * shape) + GAP_PX
        return places

    def _fit(self) -> None:
        bottom = max((place.bottom() + GAP_PX for place in self._places()), default=0)
        self.verticalScrollBar().setRange(0, max(0, int(bottom) - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()

    def _ask_for(self, index: int, width_px: int) -> None:
        wanted = self._pdf, width_px
        if self._drawing or self._drawn_as.get(index) == wanted:
            return

        def show(pixels: Rgb) -> None:
            self.images[index], self._drawn_as[index], self._drawing = qt_image(pixels), wanted, False
            self.viewport().update()

        self._drawing = True
        self._jobs.start(Lane.DOCUMENTS, lambda _: _render(wanted[0], index, width_px), show, owner=self)
