"""Invents people: a draw from the shape and albedo models, with procedural hair, brows, eyes and skin."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.head.albedo import albedo_model, from_log, to_log
from lineament.head.head import Head
from lineament.head.maps import blurred, ramp, resized, sample
from lineament.head.model import head_model
from lineament.head.paint import hair_strands, noise, with_eyes_and_mouth
from lineament.head.raster import vertex_normals
from lineament.head.template import SKIN, template
from lineament.head.texels import texels, vertex_uv
from lineament.head.topology import with_curved_midpoints

TEXELS = 1024
VARIETY = 0.85  # full draws are now and then caricatures
HAIR_RGB = [(24, 20, 19), (46, 33, 26), (74, 52, 36), (112, 84, 54), (104, 100, 96)]
IRIS_RGB = [(44, 28, 20), (72, 46, 28), (92, 78, 46), (84, 104, 116), (86, 100, 78)]
DARK_SKIN_LOG = 4.85  # below this, hair and eyes are drawn from the darkest colours
HAIR_DEPTH_MM = 7.0
BROW_TOP, BROW_BOTTOM = [107, 66, 105, 63, 70], [55, 65, 52, 53, 46]
UPPER_LID = [133, 173, 157, 158, 159, 160, 161, 246, 33]


@dataclass(frozen=True, eq=False)
class Complexion:
    """All that a person's texture is painted from. The maps lie on the texture's grid."""

    skin_log: Floats
    hair_log: Floats
    iris_rgb: tuple[int, int, int]
    pores: Floats
    flush: Floats
    moles: Floats
    brows: Floats


def invent_person(seed: int, expression: Floats | None = None) -> Head:
    rng = np.random.default_rng(seed)
    identity = invent_identity(rng)
    return head_of(identity, paint(invent_complexion(rng)), expression)


def invent_identity(rng: np.random.Generator) -> Floats:
    """Weights for the head model's identity modes."""
    return rng.normal(0, VARIETY, (head_model().identity_mm.shape[-1],))


def head_of(identity: Floats, texture: Rgb, expression: Floats | None = None) -> Head:
    model, mesh, grid = head_model(), template(), texels(TEXELS)
    hair_mm = HAIR_DEPTH_MM * ramp(sample(grid.above_hairline_mm, vertex_uv() * TEXELS), -2, 25)[:, None]
    hair_mm = hair_mm * vertex_normals(model.mean_mm, mesh.triangles)
    neutral_mm, photographed_mm = model.vertices(identity) + hair_mm, model.vertices(identity, expression) + hair_mm
    return Head(
        vertices_mm=with_curved_midpoints(neutral_mm, mesh.triangles, mesh.edges),
        triangles=mesh.fine_triangles,
        corner_uv=mesh.fine_corner_uv,
        texture=texture,
        seen=np.ones(texture.shape[:2], np.float32),
        photographed_mm=with_curved_midpoints(photographed_mm, mesh.triangles, mesh.edges),
        landmarks_mm=model.landmarker.anchors.on(photographed_mm),
    )


def invent_complexion(rng: np.random.Generator) -> Complexion:
    skin = albedo_model()
    weights = np.r_[rng.normal(0, 0.01, 3), np.clip(VARIETY * rng.standard_normal(skin.modes_log.shape[-1]), -1.5, 1.5)]
    skin_log = resized(skin.mean_log, TEXELS) + resized(skin.change_log(weights), TEXELS)
    choices = 2 if np.median(skin_log[texels(TEXELS).face > 0.5]) < DARK_SKIN_LOG else len(HAIR_RGB)
    return Complexion(  # the order of these draws settles what each seed looks like
        skin_log=skin_log,
        hair_log=to_log(np.array(HAIR_RGB[rng.integers(choices)])),
        pores=0.014 * noise(rng, TEXELS, (0.6, 0.6)) + 0.008 * noise(rng, TEXELS, (2.5, 2.5)),
        flush=0.008 * noise(rng, TEXELS, (12, 12)),
        moles=ramp(noise(rng, TEXELS, (1.8, 1.8)), 3.3, 4.2),
        brows=_brows_and_lashes(rng),
        iris_rgb=IRIS_RGB[rng.integers(choices)],
    )


def paint(complexion: Complexion) -> Rgb:
    grid, hair_log = texels(TEXELS), complexion.hair_log
    colour_log = complexion.skin_log + (
        complexion.pores[..., None]
        + complexion.flush[..., None] * np.array([0.2, -1, -1], np.float32)
        - complexion.moles[..., None] * np.array([0.3, 0.42, 0.46], np.float32)
    )
    hair_amount = ramp(grid.above_hairline_mm + 3.5 * hair_strands(TEXELS), -5, 6) * (grid.parts == SKIN)
    colour_log += hair_amount[..., None] * (hair_log + 0.2 * hair_strands(TEXELS)[..., None] - colour_log)
    colour_log += complexion.brows[..., None] * (np.minimum(hair_log, hair_log.mean() * 0.5 + 1.9) - 0.2 - colour_log)
    return from_log(with_eyes_and_mouth(colour_log, complexion.iris_rgb))


def _brows_and_lashes(rng: np.random.Generator) -> Floats:
    """How much hair covers each texel: strokes that rise at the brow's head and lie flat along its tail."""
    at = head_model().landmarker.anchors.on(vertex_uv()) * TEXELS
    sides, fullness = [], rng.uniform(0.7, 1.3)
    for _ in range(2):
        strokes = np.zeros((TEXELS, TEXELS), np.uint8)
        for along, across in zip(rng.beta(1.2, 1.5, 420) * 4, rng.normal(0.55, 0.24 * fullness, 420), strict=True):
            top, bottom = (
                np.array([np.interp(along, range(5), axis) for axis in at[row].T]) for row in (BROW_TOP, BROW_BOTTOM)
            )
            root, slope = (
                top + across * (bottom - top),
                np.interp(along, [0, 0.8, 4], [1.2, 0.35, -0.4]) + rng.normal(0, 0.15),
            )
            tip = root - rng.uniform(5, 11) * np.array([np.cos(slope), np.sin(slope)])
            cv2.line(
                strokes,
                *((end * 16).astype(int).tolist() for end in (root, tip)),
                (int(rng.uniform(90, 220)),),
                1,
                cv2.LINE_AA,
                4,
            )  # type: ignore[call-overload]
        cv2.polylines(strokes, [(at[UPPER_LID] * 16).astype(np.int32)], False, (215,), 3, cv2.LINE_AA, 4)
        sides.append(blurred(strokes.astype(np.float32) / 255, 0.6))
    return np.maximum(sides[0], sides[1][:, ::-1])
