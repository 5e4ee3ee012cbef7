"""Four titled plots with their legends."""

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from lineament.recognition.result import SCORE_NAMES
from lineament.recognition.summary import ConditionSummary
from lineament_app.theme import colours, font
from lineament_app.widgets.chart import Line
from lineament_app.widgets.controls import label
from lineament_app.widgets.layout import column
from lineament_app.widgets.plots import PAIR_LINES, Legend, Plot, short_title, system_line

PRINT_DENSITY = 2


class PlotGrid(QWidget):
    """The upper two compare the systems; the lower two compare same-person with different-person pairs."""

    def __init__(self, third: str, fourth: str) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        self.plots = {title: Plot(title) for title in ("ROC", "DET", third, fourth)}
        self.systems, self.pairs = Legend(), Legend()
        for place, (title, plot) in enumerate(self.plots.items()):
            grid.addLayout(column(label(title, "strong"), (plot, 1), spacing=0), place // 2 * 3, place % 2)
        grid.addWidget(self.systems, 1, 0, 1, 2)
        grid.addWidget(self.pairs, 4, 0, 1, 2)
        grid.setRowMinimumHeight(2, 4)
        for line in 0, 3:
            grid.setRowStretch(line, 1)

    def explain(self, chosen: str, with_case: bool) -> None:
        case: dict[str, Line | None] = {"This case": None} if with_case else {}
        self.systems.explain(
            {short_title(name).removesuffix(" fit"): system_line(name, chosen) for name in SCORE_NAMES}
        )
        self.pairs.explain({**PAIR_LINES, **case})

    def show_validation(self, part: ConditionSummary) -> None:
        self.explain("fused", with_case=False)
        roc, det, tippett, calibration = self.plots.values()
        roc.roc(part.systems, "fused")
        det.det(part.systems, "fused")
        if part.likelihood:
            tippett.tippett(part.likelihood)
            calibration.calibration(part.likelihood)
        else:
            for plot in tippett, calibration:
                plot.blank("No likelihood ratios in this run")


def plot_pictures(part: ConditionSummary, note: str) -> dict[str, QImage]:
    """Each plot for print, with its legend and a note of where the data came from."""
    grid = PlotGrid("Tippett", "Calibration")
    grid.show_validation(part)
    plots = zip(grid.plots.items(), (grid.systems, grid.systems, grid.pairs, None), strict=True)
    pictures = {title.lower(): _picture(plot, legend, f"{title}. {note}") for (title, plot), legend in plots}
    grid.deleteLater()
    return pictures


def png_of(picture: QImage) -> bytes:
    file = QBuffer()
    QImageWriter(file, b"png").write(picture)
    return bytes(file.data().data())


def _picture(plot: Plot, legend: Legend | None, caption: str) -> QImage:
    width, height, scale = 680, 520, PRINT_DENSITY
    image = QImage(width * scale, height * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(colours().surface))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        plot.draw_into(painter, QRectF(14, 10, width - 28, height - 84))
        if legend:
            legend.resize(width - 40, legend.height())
            legend.render(painter, QPoint(20, height - 70), renderFlags=QWidget.RenderFlag.DrawChildren)
        painter.setFont(font(12))
        painter.setPen(QColor(colours().muted))
        painter.drawText(QRect(20, height - 44, width - 40, 40), Qt.TextFlag.TextWordWrap, caption)
    return image
