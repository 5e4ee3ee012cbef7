"""People for the virtual rig's benchmark: fresh ICT shapes, London's photographs as skin, and Anny's expressions."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from lineament.head.maps import ramp, sample
from lineament.head.model import head_model
from lineament.head.raster import vertex_normals
from lineament.head.template import template
from lineament.head.texels import texels, vertex_uv
from lineament.head.topology import with_curved_midpoints
from lineament.reconstruction.methods import reconstruct_each
from lineament.training.heads.london import london_sitting

GALLERY_PHOTOGRAPHS = ("neutral_front",)
PROBE_PHOTOGRAPHS = ("neutral_left_3quarter", "neutral_right_3quarter")
EXPRESSIONS = {  # after the usual action units of each emotion; a name without a side means both sides
    "neutral": {},
    "happy": {"mouthSmile": 0.9, "cheekSquint": 0.6, "mouthUpperUp": 0.3, "jawOpen": 0.1},
    "disgust": {"noseSneer": 0.9, "mouthUpperUp": 0.6, "browDown": 0.5, "mouthFrown": 0.4},
    "anger": {"browDown": 1.0, "eyeSquint": 0.6, "mouthPress": 0.7, "jawForward": 0.2},
    "sad": {"browInnerUp": 0.9, "browDown": 0.3, "mouthFrown": 0.9, "mouthShrugLower": 0.5},
    "surprise": {"browInnerUp": 0.9, "browOuterUp": 0.9, "eyeWide": 0.8, "jawOpen": 0.5},
    "fear": {"browInnerUp": 0.9, "browDown": 0.4, "eyeWide": 0.9, "mouthStretch": 0.8, "jawOpen": 0.25},
}
FIRST_EYE_VERTEX = 11248


@cache
def ict_modes_mm(data):
    """ICT's own modes, read off its mesh at our vertices, and not the product's refitted ones."""
    with np.load(data / "scans/ict/identity.npz") as ict:
        mean_mm, modes_mm = ict["mean_mm"], ict["modes_mm"].astype(np.float32)
    mean_mm = mean_mm - mean_mm[FIRST_EYE_VERTEX:].mean(axis=0)
    modes_mm -= modes_mm[:, FIRST_EYE_VERTEX:].mean(axis=1, keepdims=True)
    gaps_mm, nearest = KDTree(mean_mm[:FIRST_EYE_VERTEX]).query(head_model().mean_mm, 6)
    shares = 1 / (gaps_mm + 0.5) ** 2
    return np.einsum("vk,mvka->vam", shares / shares.sum(axis=1, keepdims=True), modes_mm[:, nearest])


def skin_of(data, subject, photographs):
    return next(reconstruct_each(london_sitting(data / "london", subject, photographs).portraits, ["landmark"]))


def person(data, seed, skin, expression="neutral", sitting=0):
    """The hair lies a little differently at each sitting."""
    rng, mesh, model = np.random.default_rng([2019, seed]), template(), head_model()
    vertices_mm = model.mean_mm + ict_modes_mm(data) @ rng.standard_normal(100)
    hair_mm = rng.uniform(3, 20) * np.random.default_rng([seed, sitting]).uniform(0.7, 1.3)
    hair_mm *= ramp(sample(texels(256).above_hairline_mm, vertex_uv() * 256), -2, 25)[:, None]
    vertices_mm += hair_mm * vertex_normals(model.mean_mm, mesh.triangles)
    weights = [
        EXPRESSIONS[expression].get(n.removesuffix("Left").removesuffix("Right"), 0) for n in mesh.expression_names
    ]
    shown_mm = vertices_mm + np.tensordot(weights, mesh.expression_targets_mm, 1)
    neutral_mm, shown_mm = (with_curved_midpoints(each, mesh.triangles, mesh.edges) for each in (vertices_mm, shown_mm))
    return replace(skin, vertices_mm=neutral_mm, photographed_mm=shown_mm)
