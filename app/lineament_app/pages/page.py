"""What all pages share: a header, and a body that gives way to an explanation while there is nothing to show."""

from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from lineament_app.session import Session
from lineament_app.widgets.controls import Choice, ElidedLabel, label
from lineament_app.widgets.layout import Item, column, panel, row
from lineament_app.workbench import Workbench


class Page(QWidget):
    """Made when first shown, and made again for each case."""

    title = icon = ""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self._stack = QStackedLayout()

    def lay_out(self, subtitle: str, actions: list[Item], body: QLayout, *alternatives: QWidget) -> None:
        self.body, self.subtitle = panel(body), ElidedLabel(subtitle, "muted")
        for part in self.body, *alternatives:
            self._stack.addWidget(part)
        header = row((column(label(self.title, "title"), self.subtitle, spacing=1), 1), *actions)
        self.setLayout(column(header, (self._stack, 1), spacing=12))

    def display(self, part: QWidget) -> None:
        self._stack.setCurrentWidget(part)

    @property
    def displayed(self) -> QWidget | None:
        return self._stack.currentWidget()

    def refresh(self) -> None:
        """Called whenever anything may have changed while the page is in view."""

    def release(self) -> None:
        """Called before the page is thrown away, and when the window closes."""


class PairChooser(QWidget):
    """Picks the reference and the probe. Hidden while the case has only one of each."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.reference, self.probe = Choice(name="Reference", characters=11), Choice(name="Probe", characters=11)
        self.reference.chosen.connect(lambda chosen: bench.choose(photograph=chosen))
        self.probe.chosen.connect(lambda chosen: bench.choose(probe=chosen))
        self.setLayout(row(self.reference, label("with", "muted"), self.probe, spacing=6))

    def refresh(self, session: Session | None) -> None:
        references, probes = (
            (session.case.exhibits.references(), session.case.exhibits.probes()) if session else ([], [])
        )
        self.setVisible(bool(references and probes) and len(references) + len(probes) > 2)
        if session:
            for choice, exhibits, chosen in (
                (self.reference, references, session.reference),
                (self.probe, probes, session.probe),
            ):
                choice.offer({exhibit.label: f"{exhibit.label}  {exhibit.name}" for exhibit in exhibits})
                choice.select(chosen)
