"""The first model: ICT's scan-derived statistics, carried over to our mesh."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lineament.base.arrays import Floats, Ints
from lineament.head.model import Anchors, HeadModel, Landmarker, mix
from lineament.head.raster import vertex_normals
from lineament.head.template import EYEBALL, SKIN, template
from lineament.head.topology import neighbour_mean
from lineament.training.heads.correspondence import locate_landmarks
from lineament.training.heads.targets import face_importance, fit_targets, mirrored

ICT_FIRST_EYE_VERTEX = 11248
NORMAL_MM = 4.0  # how far apart opposite normals hold two points, so that a lip does not pair with the other
ERROR_MODES = 56
LOWER_LIP_MM = np.array([0, -76, 25])  # its lower border, on the template


def scan_prior(ict_file: Path) -> HeadModel:
    with np.load(ict_file) as ict:
        scan_mm, scan_triangles, modes_mm = ict["mean_mm"], ict["triangles"], ict["modes_mm"].astype(np.float32)
    mesh = template()
    on_skin = scan_triangles.max(axis=1) < ICT_FIRST_EYE_VERTEX
    scan_mm = scan_mm - scan_mm[ICT_FIRST_EYE_VERTEX:].mean(axis=0)
    scan_landmarks = locate_landmarks(scan_mm, scan_triangles, on_skin, ~on_skin)
    landmarks = _our_landmarks(mesh.vertices_mm)

    # The three shifts free the fit from the two meshes' different ideas of an eye's centre.
    shifts = np.broadcast_to(100 * np.eye(3, dtype=np.float32), (len(mesh.vertices_mm), 3, 3))
    targets_mm = np.concatenate([np.moveaxis(mesh.shape_targets_mm, 0, -1), shifts], axis=-1)
    modes_mm = np.moveaxis(modes_mm, 0, -1)

    surface = _Surface(scan_mm, scan_triangles[on_skin])
    weights = _register(targets_mm, landmarks, scan_landmarks.on(scan_mm), surface)
    fitted_mm = _onto_scan(mesh.vertices_mm + mix(targets_mm, weights), surface)
    offset_mm = (fitted_mm - mix(shifts, weights[-3:]) - mesh.vertices_mm)[..., None]
    mean_mm = mesh.vertices_mm + (offset_mm + mirrored(offset_mm))[..., 0] / 2
    pairs, importance = surface.partners(fitted_mm)
    wanted_mm = pairs.on(modes_mm)
    weights = fit_targets(targets_mm, wanted_mm, importance, ridge=30.0, stiffness=1.5)
    left_over_mm = _smoothed_on_face(wanted_mm - mix(targets_mm, weights), importance)
    identity_mm = mix(targets_mm[..., :-3], weights[:-3]) + left_over_mm
    anchors = _our_landmarks(mean_mm)
    errors = _smooth_error_modes(anchors.on(mean_mm))
    landmarker = Landmarker(anchors, np.zeros((468, 2, 3)), errors, np.full(468, 0.8))
    return HeadModel(mean_mm, identity_mm, np.moveaxis(mesh.expression_targets_mm, 0, -1) * np.float32(0.3), landmarker)


def _smooth_error_modes(landmarks_mm: Floats) -> Floats:
    """Neighbouring landmarks err together: a Gaussian process of about 1 mm, in x and in y."""
    distances_mm = cdist(landmarks_mm, landmarks_mm)
    variances, modes = np.linalg.eigh(
        0.6 * np.exp(-((distances_mm / 40) ** 2)) + 0.6 * np.exp(-((distances_mm / 16) ** 2))
    )
    modes = (modes * np.sqrt(np.abs(variances)))[:, -ERROR_MODES // 2 :]
    return np.einsum("nm,ab->nabm", modes, np.eye(2)).reshape(len(modes), 2, -1).astype(np.float32)


def _our_landmarks(vertices_mm: Floats) -> Anchors:
    mesh = template()
    jaw_open = mesh.expression_targets_mm[list(mesh.expression_names).index("jawOpen")]
    # Parted lips let each inner landmark find its own lip.
    return locate_landmarks(vertices_mm + 0.1 * jaw_open, mesh.triangles, mesh.parts == SKIN, mesh.parts == EYEBALL)


class _Surface:
    def __init__(self, vertices_mm: Floats, triangles: Ints) -> None:
        mixes = np.array([[a, b, 4 - a - b] for a in range(5) for b in range(5 - a)], np.float32) / 4
        self.vertices_mm, self.normals = vertices_mm, vertex_normals(vertices_mm, triangles)
        self._samples = Anchors(triangles.repeat(len(mixes), axis=0), np.tile(mixes, (len(triangles), 1)))
        self._tree = KDTree(np.c_[self._samples.on(vertices_mm), self._samples.on(self.normals) * NORMAL_MM])

    def partners(self, ours_mm: Floats) -> tuple[Anchors, Floats]:
        """The nearest point for each of our vertices, and how far to trust the pairing."""
        mesh = template()
        gaps_mm, nearest = self._tree.query(np.c_[ours_mm, vertex_normals(ours_mm, mesh.triangles) * NORMAL_MM])
        on_skin = np.isin(np.arange(len(ours_mm)), mesh.triangles[mesh.parts == SKIN])
        return self._samples[nearest], on_skin * np.sqrt(face_importance() / (1 + (gaps_mm / 2) ** 2))


def _register(targets_mm: Floats, landmarks: Anchors, wanted_mm: Floats, surface: _Surface) -> Floats:
    """Non-rigid ICP, for the targets' weights."""
    ours_mm = template().vertices_mm
    stacked = np.r_[targets_mm, landmarks.on(targets_mm)]
    moves_mm = np.r_[np.zeros_like(ours_mm), wanted_mm - landmarks.on(ours_mm)]
    importance = np.zeros(len(ours_mm))
    for ridge, landmark_influence in zip(np.geomspace(3000, 15, 16), np.geomspace(1, 0.25, 16), strict=True):
        influences = np.r_[importance, np.full(len(wanted_mm), landmark_influence)]
        weights = fit_targets(stacked, moves_mm[..., None], influences, ridge, stiffness=0.3)[:, 0]
        pairs, importance = surface.partners(ours_mm + mix(targets_mm, weights))
        moves_mm[: len(ours_mm)] = pairs.on(surface.vertices_mm) - ours_mm
    return weights


def _onto_scan(ours_mm: Floats, surface: _Surface) -> Floats:
    """Closes the gap that the targets leave. MakeHuman's lower lip has a step that no target removes."""
    mesh = template()
    relax = neighbour_mean(mesh.triangles, len(ours_mm))
    under_lip = np.exp(-(((mesh.vertices_mm - LOWER_LIP_MM) / [22, 6, 8]) ** 4).sum(axis=1, keepdims=True))
    for step in range(12):
        ours_mm = ours_mm + (step < 8) * 0.6 * under_lip * (relax @ ours_mm - ours_mm)
        pairs, importance = surface.partners(ours_mm)
        normals = pairs.on(surface.normals)
        gaps_mm = np.sum((pairs.on(surface.vertices_mm) - ours_mm) * normals, axis=1, keepdims=True)
        ours_mm = ours_mm + _smoothed_on_face(gaps_mm * normals, importance)
    return ours_mm.astype(np.float32)


def _smoothed_on_face(moves_mm: Floats, importance: Floats) -> Floats:
    """Leaves the lids, which must stay on the eyeballs, and the ears to the targets."""
    mesh = template()
    x_mm, y_mm, z_mm = mesh.vertices_mm.T
    free = np.interp(np.hypot((np.abs(x_mm) - 31) / 1.6, y_mm), [9, 14], [0, 1]) * np.interp(z_mm, [-45, -20], [0, 1])
    relax = neighbour_mean(mesh.triangles, len(free))
    flat = (free * importance**2)[:, None] * moves_mm.reshape(len(free), -1)
    return ((flat + 2 * relax @ flat) / 3).reshape(moves_mm.shape).astype(np.float32)
