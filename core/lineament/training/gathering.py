"""Reads a folder of people, one sub-folder each, for training."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.progress import Progress
from lineament.validation.folders import images_in


@dataclass(frozen=True, eq=False)
class People:
    portraits: list[Portrait]
    numbers: list[int]  # each portrait's person, counting from 0


def read_people(folder: Path, progress: Progress) -> People:
    portraits, names = [], []
    for path in progress.each(images_in(folder), "Finding faces"):
        photograph = read_photograph(path)
        if face := central_face(photograph.pixels):
            portraits.append(Portrait(photograph, face))
            names.append(str(path.parent))
    if not 2 <= len(set(names)) < len(names):
        raise LineamentError(f"{folder}: needs a folder of photographs for each person, and several of some people.")
    return People(portraits, np.unique(names, return_inverse=True)[1].tolist())
