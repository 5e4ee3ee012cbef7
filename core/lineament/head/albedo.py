"""A low-rank model of the colour of bare skin. It works on the logarithm of sRGB, where light adds."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.head.maps import resized
from lineament.head.model import mix
from lineament_resources import RESOURCES

ALBEDO_FILE = RESOURCES / "albedo_model.npz"
MODE_TEXELS = 96
BLACK_LEVEL = 10.0  # keeps noise in the darkest pixels from swamping the logarithm
LIGHT_TERMS = 8
TONE_SD, LIGHT_SD, TEXEL_SD = 1.0, [0.2] * 3 + [0.06] * 5, 0.35
OUTLIER_LOG = 0.12


@dataclass(frozen=True, eq=False)
class AlbedoModel:
    """The mean colour of skin on the texture map, and its modes of variation."""

    mean_log: Floats  # a sharp map
    modes_log: Floats  # MODE_TEXELS x MODE_TEXELS x 3 x modes

    def change_log(self, weights: Floats) -> Floats:
        """The departure from the mean. The first three weights are a tint; the rest weigh the modes."""
        return weights[:3].astype(np.float32) + mix(self.modes_log, weights[3:])


@cache
def albedo_model() -> AlbedoModel:
    with np.load(ALBEDO_FILE) as stored:
        return AlbedoModel(to_log(stored["mean"]), stored["modes_log"].astype(np.float32))


def to_log(colour: np.ndarray) -> Floats:
    return np.log(colour.astype(np.float32) + np.float32(BLACK_LEVEL))


def from_log(colour_log: Floats) -> Rgb:
    return np.clip(np.exp(colour_log) - (BLACK_LEVEL - 0.5), 0, 255).astype(np.uint8)


def light_terms(x: Floats, y: Floats, z: Floats) -> list[Floats]:
    """Spherical harmonics of orders one and two, of unit normals. Takes arrays or tensors."""
    return [x, y, z, x * y, x * z, y * z, x * x - y * y, z * z - 1 / 3]


def fit_albedo(model: AlbedoModel, colour_log: Floats, normals: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """Splits maps of MODE_TEXELS into the model's weights and the light's. The light averages zero over `weight`."""
    used = weight > 0.05
    used[1::2] = False
    count, mode_count = int(used.sum()), model.modes_log.shape[-1]
    if not count:
        return np.zeros(3 + mode_count), np.zeros_like(weight)
    terms = np.stack(light_terms(*np.moveaxis(normals, -1, 0)), axis=-1)
    terms -= np.average(terms[used], axis=0, weights=weight[used])
    tints = np.broadcast_to(np.eye(3, dtype=np.float32), (count, 3, 3))
    design = np.concatenate([tints, model.modes_log[used], terms[used][:, None].repeat(3, axis=1)], axis=-1)
    wanted = (colour_log - resized(model.mean_log, MODE_TEXELS))[used]
    prior = np.diag((TEXEL_SD / np.r_[[TONE_SD] * 3, np.ones(mode_count), LIGHT_SD]) ** 2)
    misses = wanted - np.median(wanted, axis=0)
    for _ in range(3):  # a beard, a fringe or a shine is neither skin nor light
        trust = weight[used] / (1 + (misses**2).mean(axis=1) / OUTLIER_LOG**2)
        weighted = (design * trust[:, None, None]).reshape(3 * count, -1)
        solution = np.linalg.solve(weighted.T @ design.reshape(3 * count, -1) + prior, weighted.T @ wanted.ravel())
        misses = wanted - mix(design, solution)
    return solution[:-LIGHT_TERMS], mix(terms, solution[-LIGHT_TERMS:])
