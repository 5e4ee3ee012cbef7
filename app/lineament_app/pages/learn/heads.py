"""The true head and its reconstructions, in views that turn together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from lineament.base.arrays import Rgb
from lineament.base.pose import Pose
from lineament.progress import Progress
from lineament.recognition.result import SCORE_TITLES
from lineament.tutor.setups import CUSTODY, Occasion, Person
from lineament_app.pages.learn.background import Background, Latest
from lineament_app.scene import Viewpoint
from lineament_app.theme import STAGE_CAUTION, font
from lineament_app.widgets.controls import Segments, tip
from lineament_app.widgets.head_view import HeadView
from lineament_app.widgets.painting import TAG_HEIGHT_PX, paint_stage, paint_tag
from lineament_app.widgets.plots import short_title
from lineament_app.widgets.style_key import StyleKey

if TYPE_CHECKING:
    from lineament.tutor.trial import Study

TRUTH = "truth"
SURFACES = {"textured": "Textured", "clay": "Clay", "error": "True error", "unseen": "Unseen"}
SURFACE_HINTS = {
    "textured": "The head with the photograph's colour",
    "clay": "The bare shape",
    "error": "How far each point lies from the true head's",
    "unseen": "The surface that no camera saw",
}
OUT_OF_DATE = "Out of date"
ROOMY_PX = 164


class StudiedHeadView(HeadView):
    """Shows the head's true error, and is veiled while it is out of date."""

    stale, error = False, ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not (self.image and self.error):
            return
        with QPainter(self) as painter:
            painter.setFont(font(12))
            text = self.error if self.width() >= ROOMY_PX else self.error.removesuffix(" off")
            left = self.width() - 22 - painter.fontMetrics().horizontalAdvance(text)
            paint_tag(painter, QPointF(left, self.height() - TAG_HEIGHT_PX - 8), text)
            if self.stale:
                painter.setOpacity(0.6)
                paint_stage(painter, QRectF(self.rect()))
                painter.setOpacity(1)
                paint_tag(painter, QPointF(8, (self.height() - TAG_HEIGHT_PX) / 2), OUT_OF_DATE, STAGE_CAUTION)


class Heads(QObject):
    """Owns the views, the choice of surface and its key. Whoever makes it lays them out."""

    def __init__(
        self, parent: QObject, background: Background, methods: Sequence[str], surface: str = "textured"
    ) -> None:
        super().__init__(parent)
        self.views = {TRUTH: StudiedHeadView("True head")} | {
            name: StudiedHeadView(short_title(name)) for name in methods
        }
        self.surface, self.key = Segments(SURFACES, "Surface"), StyleKey()
        self.surface.select(surface)
        self.surface.chosen.connect(lambda _: self._draw())
        for name, hint in SURFACE_HINTS.items():
            self.surface.buttons[name].setToolTip(tip(hint))
        self._latest = Latest(self, background, "Drawing the heads")
        self._viewpoint = Viewpoint(Pose(35))
        self._subject: tuple[Person, Occasion] = Person(), CUSTODY
        self._study: Study | None = None
        self._drawn: dict[str, tuple[object, Rgb]] = {}  # the worker's: each view's last shot, and its picture
        for view in self.views.values():
            view.viewpoint, view.placeholder = self._viewpoint, "Working…"
            view.setMinimumSize(140, 110)
            view.moved.connect(self._look_from)
            view.resized.connect(self._draw)

    def show_study(self, person: Person, mugshot: Occasion, study: "Study | None", current: bool = True) -> None:
        """The true head is always the present one, whichever the study was made of."""
        self._subject, self._study = (person, mugshot), study
        for name, view in self.views.items():
            head = study.heads.get(name) if study else None
            view.stale = name != TRUTH and not current
            view.error = f"{study.errors_mm[name]:.1f} mm off" if study and head else ""
            view.annotate("", (head and head.poor_fit) or "")
            view.setAccessibleDescription(f"Synthetic. {OUT_OF_DATE if view.stale else view.error} {view.warning}")
            if not view.warning:
                view.setToolTip(
                    tip(f"{SCORE_TITLES.get(name, 'The invented head itself')}. Drag, or use the arrow keys.")
                )
            if name != TRUTH and study is None:
                view.placeholder = "No face found" if current else "Working…"
                view.show_render(None)
        self._draw()

    def _look_from(self, viewpoint: Viewpoint) -> None:
        self._viewpoint = viewpoint
        for view in self.views.values():
            view.viewpoint = viewpoint
        self._draw()

    def _draw(self) -> None:
        subject, study, surface, viewpoint = self._subject, self._study, self.surface.value, self._viewpoint
        self.key.explain(surface)
        wanted = {
            name: (view.size_px, subject if name == TRUTH else study, surface, viewpoint)
            for name, view in self.views.items()
            if view.isVisible() and (name == TRUTH or study)
        }
        if not wanted:
            return

        def draw(_: Progress) -> dict[str, Rgb]:
            from lineament.tutor.pictures import true_head
            from lineament_app.pages.learn.drawing import draw_head

            for name, shot in wanted.items():
                if name not in self._drawn or self._drawn[name][0] != shot:
                    truth = study.truth if study and name != TRUTH else true_head(*subject)
                    head = study.heads.get(name, truth) if study else truth
                    self._drawn[name] = shot, draw_head(head, truth, surface, viewpoint, shot[0])
            return {name: self._drawn[name][1] for name in wanted}

        def show(renders: dict[str, Rgb]) -> None:
            for name, pixels in renders.items():
                if name == TRUTH or self._study:
                    self.views[name].show_render(pixels)

        self._latest.request(draw, show)
