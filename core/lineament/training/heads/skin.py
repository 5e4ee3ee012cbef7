"""Learns the albedo model from textures of the training people."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.albedo import MODE_TEXELS, AlbedoModel, from_log, to_log
from lineament.head.maps import blurred, fill_in, ramp, resized
from lineament.head.template import SKIN
from lineament.head.texels import texels
from lineament.reconstruction.projection import Projection
from lineament.reconstruction.texture import blend_photographs

MEAN_TEXELS = 512
MODES = 6  # blurred, symmetric, and far too few to give back any one of the people


def learn_albedo(people: Sequence[Sequence[Projection]], weights: Floats, path: Path) -> None:
    model = AlbedoModel(
        np.zeros((MEAN_TEXELS, MEAN_TEXELS, 3), np.float32), np.zeros((MODE_TEXELS, MODE_TEXELS, 3, 1), np.float32)
    )
    weights = (weights / weights.sum()).astype(np.float32)
    for _ in range(2):  # the light is told from the skin better once there is a model of the skin
        colours_log, bare = (
            np.array(maps) for maps in zip(*(_bare_skin(model, person) for person in people), strict=True)
        )
        colours_log, bare = np.r_[colours_log, colours_log[:, :, ::-1]], np.r_[bare, bare[:, :, ::-1]]
        shares = np.tile(weights, 2) / 2
        tones_log = np.array([_tone_log(*maps) for maps in zip(colours_log, bare, strict=True)])
        coverage = np.einsum("p,pyx->yx", shares, bare)
        pattern_log = np.einsum("p,pyx,pyxc->yxc", shares, bare, colours_log - tones_log[:, None, None])
        mean_log = fill_in(pattern_log / (coverage[..., None] + 1e-6), ramp(coverage, 0.1, 0.5)) + shares @ tones_log
        departures = []
        for colour_log, known, tone_log in zip(colours_log, bare, tones_log, strict=True):
            departure = fill_in(resized(colour_log - mean_log, MODE_TEXELS), resized(known, MODE_TEXELS))
            on_face = blurred(texels(MODE_TEXELS).face, 2.0)[..., None]
            departures.append(blurred(on_face * departure + (1 - on_face) * (tone_log - shares @ tones_log), 0.8))
        symmetric = (np.array(departures) + np.array(departures)[:, :, ::-1]) / 2 * np.sqrt(shares)[:, None, None, None]
        _, sizes, modes = np.linalg.svd(symmetric.reshape(len(shares), -1), full_matrices=False)
        model = AlbedoModel(mean_log, (modes[:MODES].T * sizes[:MODES]).reshape(MODE_TEXELS, MODE_TEXELS, 3, MODES))
    np.savez_compressed(path, mean=from_log(model.mean_log), modes_log=model.modes_log.astype(np.float16))


def _tone_log(colour_log: Floats, known: Floats) -> Floats:
    return np.median(colour_log[known * texels(MEAN_TEXELS).face > 0.5], axis=0)


def _bare_skin(model: AlbedoModel, projections: Sequence[Projection]) -> tuple[Floats, Floats]:
    """A person's texture, and a weight that leaves out hair and clothes."""
    colour, weight = blend_photographs(model, projections)
    grid, colour_log, known = texels(MEAN_TEXELS), to_log(colour), resized(weight, MEAN_TEXELS)
    off_tone = blurred(colour_log, 4.0) - _tone_log(colour_log, known)
    like_skin = ramp(np.abs(off_tone.mean(axis=-1)), 0.45, 0.3) * ramp(
        np.abs(off_tone[..., 0] - off_tone[..., 2]), 0.25, 0.15
    )
    features = grid.face * ramp(grid.template_mm[..., 1], 40, 30) * ramp(grid.template_mm[..., 2], -5, 5)
    return colour_log, known * (grid.parts == SKIN) * ramp(grid.above_hairline_mm, -4, -16) * np.maximum(
        like_skin, features
    )
