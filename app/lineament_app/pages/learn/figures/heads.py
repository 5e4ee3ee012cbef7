"""The figures of the lessons on the methods and on what is guessed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from lineament.progress import Progress
from lineament.reconstruction.registry import METHODS
from lineament.tutor.setups import CUSTODY, Person
from lineament_app.jobs import Lane
from lineament_app.pages.learn.background import Background, Latest
from lineament_app.pages.learn.heads import Heads
from lineament_app.pages.learn.picture import Picture
from lineament_app.widgets.controls import Segments, label
from lineament_app.widgets.layout import STRETCH, column, row

if TYPE_CHECKING:
    from lineament.tutor.trial import Study

PERSON = Person(seed=5)
TURNS_DEG = {1: (0,), 3: (0, -38, 38), 5: (0, -38, 38, -90, 90)}  # by the number of photographs
BEST_OF_SEVERAL = "photometric"


class _StudyFigure(QWidget):
    def __init__(self, background: Background, methods: tuple[str, ...], surface: str) -> None:
        super().__init__()
        self._methods, self._turns_deg = methods, TURNS_DEG[1]
        self._studies: dict[tuple[int, ...], Study | None] = {}
        self.study: Study | None = None
        self._latest = Latest(self, background, "Reconstructing the invented head", Lane.TUTOR)
        self.heads = Heads(self, background, methods, surface)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        turns_deg = self._turns_deg

        def make(progress: Progress) -> "Study | None":
            from lineament.tutor.trial import study

            return study(
                PERSON, [replace(CUSTODY, turn_deg=turn_deg) for turn_deg in turns_deg], self._methods, progress
            )

        def keep(made: "Study | None") -> None:
            self._studies[turns_deg] = made
            self._show()

        current = turns_deg in self._studies
        self.study = self._studies.get(turns_deg, self.study)
        self.heads.show_study(PERSON, CUSTODY, self.study, current)
        self._describe(self.study if current else None)
        if not current:
            self._latest.request(make, keep)

    def _describe(self, study: "Study | None") -> None:
        raise NotImplementedError


class MethodsFigure(_StudyFigure):
    def __init__(self, background: Background) -> None:
        super().__init__(background, METHODS, "textured")
        self.mugshot, self.summary = Picture("Mugshot"), label(role="small")
        truth, first, second, third, fourth = self.heads.views.values()
        grid = QGridLayout()
        grid.setSpacing(6)
        for place, view in enumerate((self.mugshot, first, second, truth, third, fourth)):
            grid.addWidget(view, *divmod(place, 3))
        self.setLayout(column(row(self.heads.surface, STRETCH, self.summary), (grid, 1), self.heads.key, spacing=6))

    def _describe(self, study: "Study | None") -> None:
        if study:
            self.mugshot.show_picture(study.portraits[0].photograph.pixels)
            self.summary.setText(
                f"Simulated. The average head, with no photograph, is {study.average_error_mm:.1f} mm off."
            )


class GuessedFigure(_StudyFigure):
    def __init__(self, background: Background) -> None:
        super().__init__(background, (BEST_OF_SEVERAL,), "unseen")
        self.count = Segments({1: "One photograph", 3: "Three", 5: "Five"}, "Photographs")
        self.count.chosen.connect(self._choose)
        self.summary = label(role="strong")
        self.photographs = [Picture(name) for name in ("Front", "Half left", "Half right", "Left", "Right")]
        for view in self.photographs:
            view.setMinimumWidth(100)
            view.placeholder = "Not used"
        self.setLayout(
            column(
                row(self.count, STRETCH, self.heads.surface),
                (row(*self.photographs, spacing=6), 2),
                (row(*self.heads.views.values(), spacing=6), 5),
                self.summary,
                self.heads.key,
                spacing=6,
            )
        )

    def _choose(self, count: int) -> None:
        self._turns_deg = TURNS_DEG[count]
        self._show()

    def _describe(self, study: "Study | None") -> None:
        if study is None:
            self.summary.setText("Working…")
            return
        for place, view in enumerate(self.photographs):
            if place < len(study.portraits):
                view.show_picture(study.portraits[place].photograph.pixels)
            else:
                view.show_image(None)
        seen, error_mm = study.seen_shares[BEST_OF_SEVERAL], study.errors_mm[BEST_OF_SEVERAL]
        self.summary.setText(f"Simulated: {seen:.0%} of the head and neck was seen. The face is {error_mm:.1f} mm off.")
