"""The gallery, and where a capture ranks in it."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lineament.rgbd.capture import Capture
from lineament.rgbd.identification.gallery import Enrolment, Gallery
from lineament_app.jobs import Lane
from lineament_app.pages.capture.dialogs import EnrolDialog, RemoveDialog
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.layout import STRETCH, card, column, row
from lineament_app.widgets.notices import Notice
from lineament_app.widgets.tables import Table
from lineament_app.workbench import Workbench

if TYPE_CHECKING:
    from lineament.rgbd.identification.ranking import Identification


class People(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._capture: Capture | None = None
        self._people: list[Enrolment] = []  # the first enrolment of each
        self._listed: list[Enrolment] = []
        self._chosen: Enrolment | None = None
        self._found: Identification | None = None
        self._enrolled: tuple[Capture | None, str] = None, ""
        self.count, self.verdict, self.hint = label("", "small"), Notice(), label("", "small", wrap=True)
        self.table = Table("People in the gallery", numeric=[1, 2], selectable=True)
        self.table.chosen.connect(self._choose)
        self.enrol = button(
            "Enrol…", self._ask_to_enrol, "plus", hint="Keep this capture, so that later ones can find it"
        )
        self.remove = button("Remove…", self._ask_to_remove, "x", hint="Delete the person chosen in the list")
        head, foot = row(label("Gallery", "heading"), STRETCH, self.count), row((self.enrol, 1), (self.remove, 1))
        self.setLayout(column(card(head, self.verdict, (self.table, 1), self.hint, foot, width=300)))
        self._reload()

    def show_capture(self, capture: Capture | None) -> None:
        if capture is not self._capture:
            self._capture = capture
            self._reload()

    @property
    def _is_enrolled(self) -> bool:
        return self._enrolled[0] is self._capture and any(each.name == self._enrolled[1] for each in self._people)

    def _reload(self) -> None:
        def show(enrolments: list[Enrolment]) -> None:
            self._people = [next(same) for _, same in groupby(enrolments, lambda each: (each.simulated, each.name))]
            self._refresh()
            if capture is not self._capture or capture is None:
                return
            if self._is_enrolled:  # finding it would prove nothing
                self.verdict.say(f"This capture is enrolled as {self._enrolled[1]}. The next one is searched for.")
            elif any(e.simulated == capture.simulated for e in enrolments):
                self.verdict.say("Searching…")
                jobs.start(Lane.CASEWORK, partial(Gallery().identify, capture), rank, failed=refuse, owner=self)

        def rank(found: "Identification") -> None:
            if capture is self._capture:
                self._found = found
                self.verdict.say(found.verdict, "good" if found.name else "caution")
                self._refresh()

        def refuse(message: str) -> None:
            if capture is self._capture:
                self.verdict.say(message, "error")

        capture, jobs, self._found, self._chosen = self._capture, self._bench.jobs, None, None
        self.verdict.say("")
        self._refresh()
        jobs.start(Lane.SAVE, lambda _: Gallery().enrolments(), show, failed=refuse, owner=self)

    def _refresh(self) -> None:
        if self._found and self._capture:
            by_name = {each.name: each for each in self._people if each.simulated == self._capture.simulated}
            ranking = [candidate for candidate in self._found.ranking if candidate.name in by_name]
            self._listed = [by_name[candidate.name] for candidate in ranking]
            rows = [
                (f"{rank}.  {each.name}", f"{each.distance:.2f}", f"{each.shape_mm:.2f} mm")
                for rank, each in enumerate(ranking, 1)
            ]
            self.table.fill(
                ("Rank", "Distance", "Shape"),
                rows,
                strong=[at for at, each in enumerate(ranking) if each.name == self._found.name],
            )
            self.hint.setText(self._found.caveat)
        else:
            self._listed = self._people
            names = [(each.name, "Invented" if each.simulated else each.time[:10]) for each in self._people]
            self.table.fill(("Name", "Enrolled"), names)
            self.hint.setText(
                "Each capture is ranked against these people." if names else "Capture a face to enrol it."
            )
        if self._chosen not in self._listed:
            self._chosen = None
            self.table.clearSelection()
        count = len(self._people)
        self.count.setText({0: "Empty", 1: "1 person"}.get(count, f"{count} people"))
        self.enrol.setEnabled(self._capture is not None and not self._is_enrolled)
        self.remove.setEnabled(self._chosen is not None)

    def _choose(self, place: int) -> None:
        self._chosen = self._listed[place]
        self.remove.setEnabled(True)

    def _ask_to_enrol(self) -> None:
        def show(enrolment: Enrolment) -> None:
            self._enrolled = capture, enrolment.name
            self._reload()

        capture = self._capture
        assert capture
        EnrolDialog(self, self._bench, capture, show)

    def _ask_to_remove(self) -> None:
        person = self._chosen
        assert person
        RemoveDialog(self, self._bench, person, lambda _: self._changed(f"{person.name} is removed from the gallery."))

    def _changed(self, message: str) -> None:
        self._bench.said.emit(message, "good")
        self._reload()
