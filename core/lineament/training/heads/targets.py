"""Linear algebra on movements of the mesh."""

from functools import cache

import numpy as np

from lineament.base.arrays import Floats
from lineament.head.template import SKIN, template
from lineament.head.topology import neighbour_mean


def fit_targets(
    targets_mm: Floats, moves_mm: Floats, importance: Floats, ridge: float, stiffness: float = 0.0
) -> Floats:
    """The weights with which the targets best make these moves. Both are vertices x 3 x columns."""
    design = (targets_mm * importance[:, None, None]).reshape(-1, targets_mm.shape[-1]).astype(float)
    wanted = (moves_mm * importance[:, None, None]).reshape(len(design), -1)
    normal = design.T @ design + ridge * np.eye(design.shape[1])
    if stiffness:  # large opposed targets can cancel but for ripples, most of all on the neck
        mesh = template()
        on_mesh = targets_mm[: len(mesh.vertices_mm)].reshape(len(mesh.vertices_mm), -1)
        ripples = (on_mesh - neighbour_mean(mesh.triangles, len(on_mesh)) @ on_mesh) / face_importance()[:, None] ** 0.5
        ripples = ripples[np.unique(mesh.triangles[mesh.parts == SKIN])].reshape(-1, len(normal))
        normal += stiffness * ripples.T @ ripples
    return np.linalg.solve(normal, design.T @ wanted)


@cache
def face_importance() -> Floats:
    """Per vertex: 1 on the face, less on the ears, the skull and the neck."""
    return np.interp(template().vertices_mm[:, 2], [-55, -15], [0.25, 1]).astype(np.float32)


def mirrored(moves_mm: Floats) -> Floats:
    return (moves_mm[template().mirror].T * np.array([-1, 1, 1], np.float32)[:, None]).T


def principal_modes(columns_mm: Floats, count: int) -> Floats:
    """The few modes that keep most of the covariance that these columns span."""
    weighted = (columns_mm * face_importance()[:, None, None]).reshape(-1, columns_mm.shape[-1]).astype(float)
    directions = np.linalg.eigh(weighted.T @ weighted)[1][:, ::-1][:, :count]
    return (columns_mm @ directions).astype(np.float32)
