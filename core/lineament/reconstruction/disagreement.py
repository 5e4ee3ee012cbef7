"""Where the reconstructions of one person differ."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from lineament.base.arrays import Floats
from lineament.head.head import Head


def disagreement_mm(heads: Sequence[Head]) -> Floats:
    """For each vertex, the root mean square distance of the heads from their mean, with the faces laid together."""
    on_face = heads[0].vertices_mm[:, 2] > -10
    shapes_mm = np.array([laid_on(head.vertices_mm, heads[0].vertices_mm, on_face) for head in heads])
    return np.sqrt(shapes_mm.var(axis=0).sum(axis=1))


def laid_on(points_mm: Floats, target_mm: Floats, used: np.ndarray) -> Floats:
    """Moves, turns and scales the points so that the used ones best meet their targets. A photograph has no scale."""
    centred_mm, target_centre_mm = points_mm - points_mm[used].mean(axis=0), target_mm[used].mean(axis=0)
    wanted_mm = target_mm[used] - target_centre_mm
    turned_mm = centred_mm @ Rotation.align_vectors(wanted_mm, centred_mm[used])[0].as_matrix().T
    return turned_mm * (np.linalg.norm(wanted_mm) / np.linalg.norm(centred_mm[used])) + target_centre_mm
