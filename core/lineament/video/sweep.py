"""Looks over a recording's frames for new faces, only where the picture has changed."""

import cv2
import numpy as np

from lineament.base.arrays import Bools, Rgb
from lineament.face.detector import Proposal, distinct, finer_scales, tiled_proposals, whole_image_proposals
from lineament.face.searching import LEAST_SIDE_PX

# Each scale costs five times the one before. Small faces are far away, and so stay in view for longer.
PERIOD_S, FINEST_PERIOD_S = 0.5, 1.0
CHEAP_PIXELS = 200 * 200  # a frame this small is swept at every scale each time
REFRESH_S = 30.0  # then even what has not changed is looked at again
CELL_PX, LEAST_CHANGE = 6, 10  # a change is this many grey levels in a cell's mean, or more in a noisy picture


class Sweeper:
    def __init__(self, pixels: Rgb) -> None:
        self._shape = pixels.shape
        self._scales = [0.0, *finer_scales(pixels, LEAST_SIDE_PX)]  # 0 stands for the whole frame in one tile
        self._periods_s = np.full(len(self._scales), PERIOD_S)
        if pixels[..., 0].size > CHEAP_PIXELS:
            self._periods_s[-1] = FINEST_PERIOD_S
        self._swept_s = np.full(len(self._scales), -np.inf)
        self._refreshed_s = -np.inf
        self._seen: dict[float, Rgb] = {}  # by scale: each cell as it was when last looked at

    def fits(self, pixels: Rgb) -> bool:
        return pixels.shape == self._shape

    def is_due(self, time_s: float) -> bool:
        return bool(self._due(time_s).any())

    def proposals(self, pixels: Rgb, time_s: float) -> list[Proposal]:
        if time_s - self._refreshed_s >= REFRESH_S:
            self._seen, self._refreshed_s = {}, time_s
        cells_across = tuple(max(length_px // CELL_PX, 1) for length_px in pixels.shape[1::-1])
        cells = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), cells_across, interpolation=cv2.INTER_AREA)
        due, found = self._due(time_s), []
        self._swept_s[due] = time_s
        for scale in np.compress(due, self._scales).tolist():
            if (changed := self._changes(scale, cells)).any():
                tiles = tiled_proposals(pixels, scale, changed) if scale else [whole_image_proposals(pixels)]
                found += [proposal for tile in tiles for proposal in tile]
        return distinct(found)

    def _due(self, time_s: float) -> Bools:
        return np.asarray(time_s - self._swept_s >= self._periods_s - 0.001)

    def _changes(self, scale: float, cells: Rgb) -> Bools:
        if scale not in self._seen:
            self._seen[scale] = cells.copy()
            return np.ones(cells.shape, bool)
        differences = cv2.absdiff(cells, self._seen[scale])
        changed = differences > np.clip(5.0 * np.percentile(differences, 30), LEAST_CHANGE, 2 * LEAST_CHANGE)
        self._seen[scale][changed] = cells[changed]
        return np.asarray(changed)
