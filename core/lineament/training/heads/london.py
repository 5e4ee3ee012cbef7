"""Reads the Face Research Lab London Set."""

import csv
from collections.abc import Sequence
from pathlib import Path

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.reconstruction.fitting.fit import Sitting

ANGLES = ("front", "left_3quarter", "right_3quarter", "left_profile", "right_profile")
NEUTRAL_VIEWS = tuple(f"neutral_{angle}" for angle in ANGLES)
SMILING_VIEWS = tuple(f"smiling_{angle}" for angle in ANGLES)


def london_people(london: Path, split: str) -> list[dict[str, str]]:
    with (london / "subjects.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["split"] == split]


def london_sitting(london: Path, subject: str, views: Sequence[str]) -> Sitting:
    portraits = []
    for view in views:
        photograph = read_photograph(london / view / f"{subject}.jpg")
        if (face := central_face(photograph.pixels)) is None:
            raise LineamentError(f"{view}/{photograph.name}: no face found.")
        portraits.append(Portrait(photograph, face))
    return Sitting(portraits)
