"""Distances along the face between its landmarks."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from lineament.base.arrays import Floats
from lineament.head.maps import blurred
from lineament.rgbd.fusion.relief import Relief

# MediaPipe's landmarks nearest the usual 68: jaw, brows, nose, eyes, outer lips and inner lips.
LANDMARKS_68 = [
    *(127, 234, 93, 132, 58, 136, 149, 148, 152, 377, 378, 365, 288, 361, 323, 454, 356),
    *(70, 63, 105, 66, 107, 336, 296, 334, 293, 300),
    *(168, 197, 5, 4, 75, 97, 2, 326, 305),
    *(33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380),
    *(61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181),
    *(78, 82, 13, 312, 308, 317, 14, 87),
]
STEP_MM = 3  # between the nodes of the graph
LINK_MM = 7.0  # joins each node to 20 others, so that a path can run in any direction to within 2%
SMOOTHING_MM = 1.5


def geodesics_mm(relief: Relief, landmarks_px: Floats) -> Floats:
    """Between each pair of the points: the shortest path through a fine graph on the smoothed surface."""
    smooth = Relief(blurred(relief.height_mm, SMOOTHING_MM), relief.colours, relief.known)
    (left, top), (right, bottom) = landmarks_px.min(axis=0), landmarks_px.max(axis=0)
    grid_px = np.mgrid[left : right + STEP_MM : STEP_MM, top : bottom + STEP_MM : STEP_MM].reshape(2, -1).T
    nodes_mm = smooth.points_at(np.r_[landmarks_px, grid_px])
    first, second = KDTree(nodes_mm[:, :2]).query_pairs(LINK_MM, output_type="ndarray").T
    lengths_mm = np.linalg.norm(nodes_mm[first] - nodes_mm[second], axis=1) + 1e-6
    graph, count = coo_array((lengths_mm, (first, second)), shape=(len(nodes_mm),) * 2), len(landmarks_px)
    distances_mm = dijkstra((graph + graph.T).tocsr(), indices=range(count))[:, :count]
    return distances_mm[np.triu_indices(count, 1)].astype(np.float32)
