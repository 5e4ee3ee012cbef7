"""The faces that the built-in networks learn from."""

from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lineament.base.arrays import Bools, Floats, Ints, Rgb
from lineament.base.files import writing_whole
from lineament.base.parallel import each_in_parallel
from lineament.base.pose import Pose
from lineament.face.aligner import PASSES, sight
from lineament.face.alignment import fit_similarity
from lineament.progress import Progress
from lineament.training.canvas import Canvas, blend
from lineament.training.corpus import canvas_of, list_corpus

PARTNERS = 300  # a face is blended with one of this many that are nearest in turn
CANVAS_COST_S = 0.012


@dataclass(frozen=True, eq=False)
class Pool:
    """Each field has a row for each photograph: the fields of its `Canvas`, and whose it is."""

    pixels: Rgb
    points_px: Floats
    poses_deg: Floats
    labelled: Bools
    names: np.ndarray  # "set/person"

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, place: int) -> Canvas:
        pose = Pose(*self.poses_deg[place].tolist())
        return Canvas(self.pixels[place], self.points_px[place], pose, bool(self.labelled[place]))

    @cached_property
    def people(self) -> Ints:
        return np.unique(self.names, return_inverse=True)[1]

    def pick(self, rng: np.random.Generator) -> int:
        """Turned faces are scarce, so they are picked more often; people with many photographs, less."""
        return int(np.searchsorted(self._cumulative_chance, rng.random()))

    def invent(self, place: int, rng: np.random.Generator) -> tuple[Canvas, int]:
        """A blend of this face with another that is turned as far, and that one's place."""
        rank = int(np.searchsorted(self._sorted_turns_deg, abs(self.poses_deg[place, 0])))
        partner = int(self._by_turn[rng.integers(max(rank - PARTNERS // 2, 0), min(rank + PARTNERS // 2, len(self)))])
        return blend(self[place], self[partner], rng), partner

    @cached_property
    def _cumulative_chance(self) -> Floats:
        weights = (1 + (self.poses_deg[:, 0] / 30) ** 2).clip(max=6) / np.bincount(self.people)[self.people] ** 0.25
        return np.cumsum(weights) / weights.sum() + 1e-9

    @cached_property
    def _by_turn(self) -> Ints:
        return np.argsort(np.abs(self.poses_deg[:, 0]))

    @cached_property
    def _sorted_turns_deg(self) -> Floats:
        return np.abs(self.poses_deg[self._by_turn, 0])


def pool_of(canvases: list[Canvas], names: list[str]) -> Pool:
    columns = zip(*((each.pixels, each.points_px, astuple(each.pose), each.labelled) for each in canvases), strict=True)
    pixels, points_px, poses_deg, labelled = map(np.array, columns)
    return Pool(pixels, points_px, poses_deg, labelled, np.array(names))


def realigned(pool: Pool, aligner_file: Path) -> Pool:
    """The aligner places the points that the landmarker only guessed. Those in which it sees no face are left out."""
    canvases, names = [], []
    for place, name in enumerate(pool.names):
        canvas, log_odds = pool[place], 0.0
        if not canvas.labelled:
            points_px = canvas.points_px
            for _ in range(PASSES + 1):
                seen = sight(np.ascontiguousarray(canvas.pixels[..., :3]), fit_similarity(points_px), aligner_file)
                points_px, log_odds = seen.points_px, seen.log_odds
            canvas = Canvas.of(canvas.pixels, points_px, Pose(seen.yaw_deg, seen.pitch_deg))
        if log_odds >= 0:
            canvases.append(canvas)
            names.append(name)
    return pool_of(canvases, names)


def read_pool(data: Path, kept: Path, progress: Progress) -> Pool:
    """From the corpus in `data`. `kept` is a file that spares a later run the reading; it holds real people's faces."""
    if not kept.exists():
        entries = list_corpus(data)
        canvases = each_in_parallel(canvas_of, entries, CANVAS_COST_S, progress, "Reading the faces")
        found = [(canvas, entry.person) for canvas, entry in zip(canvases, entries, strict=True) if canvas]
        with writing_whole(kept) as file:
            np.savez(file, **vars(pool_of([canvas for canvas, _ in found], [name for _, name in found])))
    with np.load(kept) as arrays:
        return Pool(**arrays)
