"""Reads a folder of people, one sub-folder each, for training."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.progress import Progress
from lineament.reconstruction.methods import reconstruct_each
from lineament.training.faces import Canvas, random_view
from lineament.training.pool import Pool
from lineament.validation.folders import images_in

FRONTAL_YAW_DEG = 18
VIEWS_A_HEAD = 5


@dataclass(frozen=True, eq=False)
class People:
    portraits: list[Portrait]
    numbers: list[int]  # each portrait's person, counting from 0

    @property
    def frontal(self) -> list[int]:
        """The place of each person's most frontal portrait, where it would do as a mugshot."""
        turns = [abs(portrait.face.pose.yaw_deg) for portrait in self.portraits]
        ordered = sorted(range(len(turns)), key=lambda place: -turns[place])
        return sorted({self.numbers[place]: place for place in ordered if turns[place] < FRONTAL_YAW_DEG}.values())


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


def pool_of(people: People, with_views: bool, progress: Progress) -> Pool:
    """The views come from the landmark fit, which is six times quicker than all four methods."""
    canvases = [Canvas.of(p.photograph.pixels, p.face.landmarks_px, p.face.pose) for p in people.portraits]
    pool, rng = Pool(canvases, np.array(people.numbers)), np.random.default_rng(0)
    for place in progress.each(people.frontal if with_views else [], "Making synthetic views"):
        head = next(reconstruct_each([people.portraits[place]], ["landmark"]))
        for _ in range(0 if head.poor_fit else VIEWS_A_HEAD):
            pool.views.append(random_view(head, canvases[rng.integers(len(canvases))].pixels, rng))
            pool.view_sources.append(place)
    return pool
