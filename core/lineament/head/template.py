"""Cuts a closed head with eyeballs out of MakeHuman's body, and lays out its texture.

The texture is a map by longitude and latitude, with its seam down the back. Beneath it lie the two eyeballs and,
between them, the inside of the mouth. Flipping the texture mirrors the head.
"""

from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lineament.base.arrays import Floats, Ints
from lineament.base.files import writing_whole
from lineament.head.makehuman import Body, read_body
from lineament.head.topology import adjacency, band, boundary_loops, fan, neighbour_mean, split_triangles
from lineament.models.store import cache_folder, model_file

CACHE_NAME = "head-template-1.npz"  # renumber when this module's result changes
SKIN, EYEBALL, MOUTH, PLUG = range(4)  # a plug closes the neck or a socket, and has no texture of its own
SKIN_V = 0.9  # the share of the texture's height that the skin takes
EYE_UV, EYE_UV_PER_MM = np.array([0.25, 0.955]), 0.0029  # the image-left eyeball's centre
MOUTH_HALF_U, MOUTH_V = 0.1, (0.925, 0.985)
NECK_Y_MM, NECK_SLOPE = -169.0, -0.33  # the plane of the cut
MAP_CENTRE_MM = np.array([0.0, -25.0, -62.0])
EYE_RINGS, EYE_SEGMENTS, EYE_CAP_DEG = 7, 20, 88.0


@dataclass(frozen=True, eq=False)
class Template:
    """The mesh that every head shares, before any person's shape is given to it."""

    vertices_mm: Floats
    triangles: Ints
    corner_uv: Floats
    parts: Ints  # of each triangle
    mirror: Ints  # each vertex's twin
    shape_targets_mm: Floats
    expression_targets_mm: Floats
    expression_names: np.ndarray
    edges: Ints  # these three describe the finer mesh that users get
    fine_triangles: Ints
    fine_corner_uv: Floats


@cache
def template() -> Template:
    path = cache_folder() / CACHE_NAME
    with suppress(Exception):  # absent or damaged, which shows as many kinds of error: it is made again
        return _read(path)
    built = _build(read_body(model_file("head")))
    with writing_whole(path) as file:
        np.savez(file, **vars(built))
    return _read(path)


def above_neck_cut_mm(points_mm: Floats) -> Floats:
    return points_mm[..., 1] - NECK_SLOPE * points_mm[..., 2] - NECK_Y_MM


def _read(path: Path) -> Template:
    with path.open("rb") as file, np.load(file) as stored:
        return Template(**{field.name: stored[field.name] for field in fields(Template)})


def _build(body: Body) -> Template:
    # Row 0 is the mesh and the rest are its targets. Every new vertex is a linear mix, so one step serves them all.
    stack = np.array([body.vertices_mm, *body.shape_targets_mm.values(), *body.expression_targets_mm.values()], "f4")
    helpers = [np.unique(body.quads[f"helper-{side}-eye"][..., 0]) for side in "rl"]
    stack -= stack[:, np.concatenate(helpers)].mean(axis=1, keepdims=True)
    eyeballs = [_eyeball(stack[:, helper]) for helper in helpers]
    kept, skin = np.unique(_skin_triangles(body, stack[0]), return_inverse=True)
    skin, stack = skin.reshape(-1, 3), stack[:, kept]
    neck, mouth, *sockets = sorted(boundary_loops(skin), key=lambda loop: stack[0, loop, 1].mean())
    sockets.sort(key=lambda loop: stack[0, loop, 0].mean())
    stack[0, neck, 1] = NECK_Y_MM + NECK_SLOPE * stack[0, neck, 2]
    lips, lips_uv = _mouth_band(mouth, stack[0])
    skin_uv = _skin_uv(stack[0], skin, neck, lips, sockets)

    pieces = [(skin, skin_uv, SKIN), (lips, lips_uv, MOUTH)]
    vertex_uv = np.zeros((len(kept), 2))
    vertex_uv[skin] = skin_uv
    for loop, depth_mm in ((neck, 0), (sockets[0], 12), (sockets[1], 12)):
        rim = stack.shape[1] + np.arange(len(loop))  # copies, so that the edge stays sharp
        stack = np.concatenate([stack, stack[:, loop], stack[:, loop].mean(axis=1, keepdims=True)], axis=1)
        stack[0, -1, 2] -= depth_mm
        source = np.full_like(loop, loop[stack[0, loop, 2].argmax()]) if loop is neck else loop
        pieces.append((fan(rim, rim[-1] + 1), vertex_uv[source, None].repeat(3, axis=1), PLUG))
    for (points, cap), u in zip(eyeballs, (EYE_UV[0], 1 - EYE_UV[0]), strict=True):
        uv = [u, EYE_UV[1]] + (points[0, :, :2] - points[0, 0, :2]) * [1, -1] * EYE_UV_PER_MM
        pieces.append((cap + stack.shape[1], uv[cap], EYEBALL))
        stack = np.concatenate([stack, points], axis=1)

    triangles = np.concatenate([piece[0] for piece in pieces]).astype(np.int32)
    corner_uv = np.concatenate([piece[1] for piece in pieces]).astype(np.float32)
    edges, fine_triangles, fine_corner_uv = split_triangles(triangles, corner_uv)
    shape_count = len(body.shape_targets_mm)
    return Template(
        vertices_mm=stack[0],
        triangles=triangles,
        corner_uv=corner_uv,
        parts=np.concatenate([np.full(len(piece), part) for piece, _, part in pieces]),
        mirror=KDTree(stack[0]).query(stack[0] * [-1, 1, 1])[1],
        shape_targets_mm=stack[1 : 1 + shape_count],
        expression_targets_mm=stack[1 + shape_count :],
        expression_names=np.array(list(body.expression_targets_mm)),
        edges=edges,
        fine_triangles=fine_triangles.astype(np.int32),
        fine_corner_uv=fine_corner_uv,
    )


def _skin_triangles(body: Body, vertices_mm: Floats) -> Ints:
    """The outside above the neck's cut. The cavities of mouth and eyes are small islands in MakeHuman's UVs."""
    quads, uv_quads = body.quads["body"][..., 0], body.quads["body"][..., 1]
    islands = connected_components(adjacency(uv_quads, len(body.uv)))[1][uv_quads[:, 0]]
    _, y_mm, z_mm = vertices_mm[quads].mean(axis=1).T
    quads = quads[(np.bincount(islands)[islands] > 3000) & (y_mm > NECK_Y_MM + NECK_SLOPE * z_mm)]
    # The shorter diagonal gives both sides of the face the same triangles.
    diagonals = np.linalg.norm(vertices_mm[quads[:, :2]] - vertices_mm[quads[:, 2:]], axis=-1)
    quads = np.where(diagonals[:, :1] <= diagonals[:, 1:], quads, np.roll(quads, 1, axis=1))
    return np.r_[quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]


def _eyeball(helper: Floats) -> tuple[Floats, Ints]:
    """A smooth cap, pupil first, that follows the coarse helper sphere through every target."""
    centre = helper[0].mean(axis=0)
    radius_mm = np.linalg.norm(helper[0] - centre, axis=1).mean()
    tilt = np.radians(np.linspace(0, EYE_CAP_DEG, EYE_RINGS + 1)[1:]).repeat(EYE_SEGMENTS)
    turn = np.tile(np.linspace(0, 2 * np.pi, EYE_SEGMENTS, endpoint=False), EYE_RINGS)
    directions = np.r_[[[0, 0, 1]], np.c_[np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)]]
    affine = np.linalg.pinv(np.c_[helper[0] - centre, np.ones(helper.shape[1])])
    mix = np.c_[directions * radius_mm, np.ones(len(directions))] @ affine
    rings = 1 + np.arange(len(tilt)).reshape(EYE_RINGS, -1)
    closed = np.c_[rings, rings[:, 0]]
    return (mix @ helper).astype("f4"), np.concatenate([fan(rings[0], 0), *map(band, closed[1:], closed[:-1])])


def _mouth_band(loop: Ints, vertices_mm: Floats) -> tuple[Ints, Floats]:
    """A membrane between the lips, which carries the teeth when a photograph shows them."""
    loop = np.roll(loop, -vertices_mm[loop, 0].argmin())
    across = vertices_mm[loop, 0] / vertices_mm[loop, 0].max()
    corner = across.argmax()
    triangles, ahead, behind = [], 1, len(loop)  # two walkers leave one corner of the mouth, a lip each
    while behind - ahead > 1:
        if behind == corner or (ahead < corner and across[ahead + 1] < across[behind - 1]):
            triangles.append([ahead, ahead + 1, behind % len(loop)])
            ahead += 1
        else:
            triangles.append([ahead, behind - 1, behind % len(loop)])
            behind -= 1
    on_first_lip = np.arange(len(loop)) < corner
    first_is_upper = vertices_mm[loop[on_first_lip], 1].mean() > vertices_mm[loop[~on_first_lip], 1].mean()
    v = np.where(on_first_lip == first_is_upper, *MOUTH_V)
    v[[0, corner]] = np.mean(MOUTH_V)
    return loop[triangles], np.c_[0.5 + MOUTH_HALF_U * across, v][triangles]


def _skin_uv(vertices_mm: Floats, skin: Ints, neck: Ints, lips: Ints, sockets: list[Ints]) -> Floats:
    # Relaxing the vertices on a sphere unfolds ears, nostrils and lids, which a plain projection would overlap.
    count = len(vertices_mm)
    closed = np.concatenate([skin, lips, *(fan(loop, count + index) for index, loop in enumerate(sockets))])
    points = np.r_[vertices_mm, [vertices_mm[loop].mean(axis=0) for loop in sockets]] - MAP_CENTRE_MM
    points[:, 2] -= np.interp(points[:, 1], [-110, -50], [points[neck, 2].mean(), 0])  # stands the neck upright
    points[:, 1] *= np.interp(points[:, 1], [-140, -60], [0.7, 1])  # keeps its rings apart
    for loop in sockets:  # the rim lies behind the lid, and must come out inside it
        points[loop] += (points[loop].mean(axis=0) - points[loop]) * [0.3, 0.5, 1]
    pinned = np.concatenate([neck, *sockets])
    relax, fixed = neighbour_mean(closed, len(points)), points[pinned] / np.linalg.norm(points[pinned], axis=1)[:, None]
    for _ in range(25):
        points = relax @ (points / np.linalg.norm(points, axis=1, keepdims=True))
        points[pinned] = fixed
    x, y, z = (points / np.linalg.norm(points, axis=1, keepdims=True))[:count].T
    on_midline = np.abs(vertices_mm[:, 0]) < 0.01
    pole = np.argmax(np.where(on_midline, y, -1))
    y[pole] = 1
    longitude = np.arctan2(np.where(on_midline, 0, x), z)[skin] / np.pi
    side = np.sign(vertices_mm[skin, 0].sum(axis=1, keepdims=True))
    longitude = np.where(skin == pole, np.nan, np.abs(longitude) * side)
    longitude = np.where(skin == pole, np.nanmean(longitude, axis=1, keepdims=True), longitude)
    down = np.arccos(np.clip(y, -1, 1))[skin]
    down /= down.max()
    # The sines give the face more texels than the back and the crown.
    u = 0.5 + 0.495 * (longitude + 0.17 * np.sin(np.pi * longitude))
    return np.stack(
        [u, 0.005 + (SKIN_V - 0.01) * (down - 0.05 * np.sin(2 * np.pi * down) - 0.1 * np.sin(np.pi * down))], -1
    )
