"""A deformation map in UV space, for what the statistical model cannot express."""

from dataclasses import replace
from functools import cache

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.model import HeadModel
from lineament.head.template import MAP_CENTRE_MM, template
from lineament.head.texels import vertex_uv

FACE_U, FACE_V = (0.2, 0.8), (0.15, 0.84)
OUTWARD_WAVES, SIDEWAYS_WAVES = (9, 20), (6, 8)  # across and down the face
OUTWARD_SD_MM, SIDEWAYS_SD_MM = 0.6, 0.4


def with_deformation(model: HeadModel) -> HeadModel:
    """The map's terms follow the model's own identity modes."""
    return replace(model, identity_mm=np.concatenate([model.identity_mm, _deformation_modes_mm()], axis=-1))


@cache
def _deformation_modes_mm() -> Floats:
    outward = (template().vertices_mm - MAP_CENTRE_MM) * [1, 0.5, 1]
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    modes = [outward[..., None] * _waves(OUTWARD_WAVES)[:, None] * OUTWARD_SD_MM]
    modes += [axis[:, None] * _waves(SIDEWAYS_WAVES)[:, None] * SIDEWAYS_SD_MM for axis in np.eye(3)[:2]]
    return np.concatenate(modes, axis=-1).astype(np.float32)


def _waves(counts: tuple[int, int]) -> Floats:
    """Sines that vanish at the face's border and together have unit variance, the long waves most of it."""
    sines = []
    for coordinate, limits, count in zip(vertex_uv().T, (FACE_U, FACE_V), counts, strict=True):
        orders = np.arange(1, count + 1)
        amplitudes = np.exp(-((orders / count) ** 2))
        phase = np.interp(coordinate, limits, (0, np.pi))
        sines.append(np.sin(phase[:, None] * orders) * amplitudes * np.sqrt(2 / (amplitudes**2).sum()))
    return (sines[0][:, :, None] * sines[1][:, None]).reshape(len(sines[0]), -1)
