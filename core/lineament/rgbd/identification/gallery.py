"""The enrolled people: a private folder with one file for each enrolment, and nothing about them anywhere else.

A file keeps the face as a relief as well as its description, so that a later version can describe it afresh.
"""

import os
import unicodedata
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from platformdirs import user_data_path

from lineament.base.clock import now
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.rgbd.capture import Capture
from lineament.rgbd.fusion.angles import FRONT_DEG, angles_of
from lineament.rgbd.identification.enrolment_file import DESCRIPTION, FACTS, RELIEF, read_enrolment, write_enrolment

if TYPE_CHECKING:
    from lineament.rgbd.identification.description import Description
    from lineament.rgbd.identification.ranking import Identification

SUFFIX = ".enrolment"
LONGEST_NAME = 200
LEAST_COVERAGE = 0.6


@dataclass(frozen=True)
class Enrolment:
    """One capture of one person in the gallery."""

    path: Path
    name: str
    time: str  # ISO 8601, UTC
    simulated: bool


class Gallery:
    """Invented people and real ones are never compared, even under one name."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(os.environ.get("LINEAMENT_CONFIG") or user_data_path("lineament")) / "gallery"

    def enrolments(self) -> list[Enrolment]:
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            stored = read_enrolment(path, FACTS)
            found.append(Enrolment(path, str(stored["name"]), str(stored["time"]), bool(stored["simulated"])))
        return sorted(found, key=lambda each: (each.simulated, each.name.casefold(), each.time))

    def enrol(self, name: str, capture: Capture) -> Enrolment:
        """A further capture under a name that is already enrolled must look like that person."""
        from lineament.rgbd.fusion.relief import relief_of_head
        from lineament.rgbd.identification.description import VERSION, describe
        from lineament.rgbd.identification.ranking import identify

        name = _tidied(name)
        if not 0 < len(name) <= LONGEST_NAME:
            raise LineamentError(f"Give the person a name or a number of 1 to {LONGEST_NAME} characters.")
        _check_coverage(capture)
        relief = relief_of_head(capture.head)
        description, earlier = describe(relief), self._of(name, capture.simulated)
        for each in earlier:  # a command that is repeated enrols the capture once
            if np.array_equal(read_enrolment(each.path, RELIEF)["height_mm"], relief.height_mm):
                return each
        if earlier and not identify([name] * len(earlier), list(map(_description, earlier)), description).near:
            raise LineamentError(f"{name} is enrolled already and looks different. Use another name, or remove them.")
        name = earlier[0].name if earlier else name
        enrolment = Enrolment(self.folder / f"{uuid.uuid4()}{SUFFIX}", name, now(), capture.simulated)
        facts = {"name": name, "time": enrolment.time, "simulated": capture.simulated, "description_version": VERSION}
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_enrolment(enrolment.path, facts | vars(relief) | vars(description))
        return enrolment

    def remove(self, name: str, simulated: bool | None = None) -> int:
        """Overwrites and deletes each of the person's files. Returns how many there were."""
        if not (theirs := self._of(_tidied(name), simulated)):
            raise LineamentError(f"Nobody called {name} is in the gallery at {self.folder}.")
        for enrolment in theirs:
            doomed = enrolment.path.rename(enrolment.path.with_suffix(".part"))  # a crash leaves no damaged entry
            with doomed.open("r+b") as file:
                file.write(bytes(doomed.stat().st_size))
                file.flush()
                os.fsync(file.fileno())
            doomed.unlink()
        for leftover in self.folder.glob("*.part"):  # of an enrolment or a removal that was cut short
            leftover.unlink()
        return len(theirs)

    def identify(self, capture: Capture, progress: Progress = SILENT) -> "Identification":
        from lineament.rgbd.fusion.relief import relief_of_head
        from lineament.rgbd.identification.description import describe
        from lineament.rgbd.identification.ranking import identify

        alike = [each for each in self.enrolments() if each.simulated == capture.simulated]
        if not alike:
            raise LineamentError(f"No {'invented' if capture.simulated else 'real'} person is enrolled yet.")
        _check_coverage(capture)
        descriptions = [_description(each) for each in progress.each(alike, "Searching the gallery")]
        found = identify([each.name for each in alike], descriptions, describe(relief_of_head(capture.head)))
        return replace(found, front_seen=abs(angles_of(capture.poses[0]).yaw_deg) < FRONT_DEG)

    def _of(self, name: str, simulated: bool | None) -> list[Enrolment]:
        return [
            e for e in self.enrolments() if e.name.casefold() == name.casefold() and simulated in (None, e.simulated)
        ]


def _check_coverage(capture: Capture) -> None:
    """What was not measured is the model's mean, in which all people look alike."""
    if capture.coverage < LEAST_COVERAGE:
        raise LineamentError(
            f"Only {capture.coverage:.0%} of the face was measured; the gallery needs {LEAST_COVERAGE:.0%}. "
            "Capture it from the front or from both sides."
        )


def _tidied(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _description(enrolment: Enrolment) -> "Description":
    from lineament.rgbd.fusion.relief import Relief
    from lineament.rgbd.identification.description import VERSION, Description, describe

    if read_enrolment(enrolment.path, FACTS)["description_version"] == VERSION:
        return Description(**read_enrolment(enrolment.path, DESCRIPTION))
    return describe(Relief(**read_enrolment(enrolment.path, RELIEF)))
