"""The first model: ICT's scan-derived statistics, carried over to our mesh."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lineament.arrays import Floats, Ints
from lineament.head.model import Anchors, HeadModel, Landmarker, mix
from lineament.head.raster import vertex_normals
from lineament.head.template import EYEBALL, SKIN, template
from lineament.training.heads.correspondence import locate_landmarks
from lineament.training.heads.targets import face_importance, fit_targets, mirrored

ICT_FIRST_EYE_VERTEX = 11248
NORMAL_MM = 4.0  # how far apart opposite normals hold two points, so that a lip does not pair with the other
ERROR_MODES = 56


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

    weights, pairs, importance = _register(
        targets_mm, landmarks, scan_landmarks.on(scan_mm), scan_mm, scan_triangles[on_skin]
    )
    offset_mm = mix(targets_mm[..., :-3], weights[:-3])[..., None]
    mean_mm = mesh.vertices_mm + (offset_mm + mirrored(offset_mm))[..., 0] / 2
    identity_mm = mix(
        targets_mm[..., :-3], fit_targets(targets_mm, pairs.on(modes_mm), importance, ridge=8.0, stiffness=1.5)[:-3]
    )
    anchors = _our_landmarks(mean_mm)
    errors = smooth_error_modes(anchors.on(mean_mm))
    landmarker = Landmarker(anchors, np.zeros((468, 2, 3)), errors, np.full(468, 0.8))
    return HeadModel(mean_mm, identity_mm, np.moveaxis(mesh.expression_targets_mm, 0, -1) * np.float32(0.3), landmarker)


def smooth_error_modes(landmarks_mm: Floats) -> Floats:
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


def _register(
    targets_mm: Floats, landmarks: Anchors, wanted_mm: Floats, scan_mm: Floats, scan_triangles: Ints
) -> tuple[Floats, Anchors, Floats]:
    """Non-rigid ICP. Returns the targets' weights, each vertex's partner on the scan, and how far to trust it."""
    mesh = template()
    mixes = np.array([[a, b, 4 - a - b] for a in range(5) for b in range(5 - a)], np.float32) / 4
    samples = Anchors(scan_triangles.repeat(len(mixes), axis=0), np.tile(mixes, (len(scan_triangles), 1)))
    sample_mm, sample_normals = samples.on(scan_mm), samples.on(vertex_normals(scan_mm, scan_triangles))
    tree = KDTree(np.c_[sample_mm, sample_normals * NORMAL_MM])
    on_skin = np.isin(np.arange(len(mesh.vertices_mm)), mesh.triangles[mesh.parts == SKIN])
    stacked = np.r_[targets_mm, landmarks.on(targets_mm)]
    moves_mm = np.r_[np.zeros_like(mesh.vertices_mm), wanted_mm - landmarks.on(mesh.vertices_mm)]
    importance = np.zeros(len(on_skin))
    for ridge, landmark_say in zip(np.geomspace(3000, 15, 16), np.geomspace(1, 0.25, 16), strict=True):
        weights = fit_targets(stacked, moves_mm[..., None], np.r_[importance, np.full(468, landmark_say)], ridge, 0.3)[
            :, 0
        ]
        fitted_mm = mesh.vertices_mm + mix(targets_mm, weights)
        gaps_mm, nearest = tree.query(np.c_[fitted_mm, vertex_normals(fitted_mm, mesh.triangles) * NORMAL_MM])
        moves_mm[: len(on_skin)] = sample_mm[nearest] - mesh.vertices_mm
        importance = on_skin * np.sqrt(face_importance() / (1 + (gaps_mm / 2) ** 2))
    return weights, samples[nearest], importance
