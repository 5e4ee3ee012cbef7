"""Measures the four reconstructions: python tests/benchmarks/reconstruction_accuracy.py SHARED [PART...]

Parts: profile, scans, perspective, expression, occlusion, albedo. `profile` needs Open3D.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import trimesh
from scipy.spatial import KDTree

from lineament.base.pose import Pose
from lineament.evidence.images import read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.maps import resized
from lineament.head.model import Anchors, head_model
from lineament.head.raster import rasterise
from lineament.head.render import Light, render_over
from lineament.head.template import template
from lineament.head.texels import texels
from lineament.reconstruction.disagreement import laid_on
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament.training.heads.london import NEUTRAL_VIEWS, london_people, london_sitting
from lineament.tutor.truth import average_head_mm, face_error_mm, face_vertices

MESH = template()
MEAN_MM, FACE = average_head_mm(), face_vertices()


def portrait_of(pixels):
    return Portrait(Photograph("benchmark", pixels), central_face(pixels))


def shapes_mm(portraits):
    return {head.method: head.vertices_mm for head in reconstruct_each(portraits)}


def row(title, values):
    print(
        f"{title:<44}"
        + "".join(f"{np.mean(values[name]):>14.2f}" for name in (*METHODS, "mean head") if name in values)
    )


def profile(shared):
    sys.path.insert(0, str(shared / "tools"))
    from profile_error import profile_error_mm

    london, errors = shared / "data" / "london", defaultdict(lambda: defaultdict(list))
    for person in london_people(london, "test"):
        portraits = london_sitting(london, person["subject"], NEUTRAL_VIEWS[:3]).portraits
        for title, shapes in (
            ("front", shapes_mm(portraits[:1]) | {"mean head": MEAN_MM}),
            ("three views", shapes_mm(portraits)),
        ):
            for method, vertices_mm in shapes.items():
                error_mm = profile_error_mm(london, person["subject"], vertices_mm, MESH.fine_triangles)
                for group in ("all", person["gender"], person["ethnicity"]):
                    errors[title, group][method].append(error_mm)
    for (title, group), values in sorted(errors.items()):
        if len(values["landmark"]) >= 8:
            row(f"profile, {title}, {group} ({len(values['landmark'])})", values)


def read_scan(mesh_file, texture_file, flip_v):
    mesh = trimesh.load(mesh_file, force="mesh", process=False)
    vertices = np.array(mesh.vertices) - mesh.bounds.mean(axis=0)
    vertices *= 330 / np.ptp(vertices[:, 1])
    uv = np.array(mesh.visual.uv) * [1, -1] + [0, 1] if flip_v else np.array(mesh.visual.uv)
    texture = resized(read_photograph(texture_file).pixels, 2048)
    return Head(vertices, np.array(mesh.faces), uv[mesh.faces], texture, texture[..., 0], vertices, vertices[:1])


def scans(shared):
    folder = shared / "data" / "scans"
    for name, scan, light in (
        ("James", read_scan(folder / "james/james.obj", folder / "james/james.jpg", True), None),
        (
            "Perry-Smith",
            read_scan(folder / "perry-smith/LeePerrySmith.glb", folder / "perry-smith/Map-COL.jpg", False),
            Light((0, 0.3, 1), 0.3),
        ),
    ):
        camera = Camera(np.eye(3), np.full(2, 450.0), 2.2, 1500.0)
        portrait = portrait_of(render_over(scan, camera, np.full((900, 900, 3), 215, np.uint8), light))
        raster = rasterise(camera.project(scan.vertices_mm), scan.triangles, (900, 900))
        x, y = portrait.face.landmarks_px.round().astype(int).T
        scan_landmarks = Anchors(scan.triangles[raster.triangle[y, x]], raster.weights[y, x]).on(scan.vertices_mm)
        inner = head_model().landmarker.anchors.on(MEAN_MM)[:, 2] > 10
        mm_per_unit = 90 / np.linalg.norm(scan_landmarks[33] - scan_landmarks[263])  # between the eyes' outer corners
        surface = trimesh.Trimesh(scan.vertices_mm, scan.triangles)
        points, faces = trimesh.sample.sample_surface(surface, 600_000, seed=0)
        tree, errors = KDTree(points), {}
        for method, vertices_mm in (shapes_mm([portrait]) | {"mean head": MEAN_MM}).items():
            both = np.r_[head_model().landmarker.anchors.on(vertices_mm), vertices_mm[FACE]]
            placed = laid_on(both, np.r_[scan_landmarks, both[468:]], np.flatnonzero(inner))[468:]
            for _ in range(60):
                nearest = tree.query(placed)[1]
                gaps = np.sum((points[nearest] - placed) * surface.face_normals[faces[nearest]], axis=1)
                placed = laid_on(placed, points[nearest], np.abs(gaps) < 6)
            errors[method] = np.abs(gaps).mean() * mm_per_unit
        row(f"surface, {name}", errors)


def perspective(shared):
    portraits = [
        portrait_of(read_photograph(path).pixels) for path in sorted((shared / "data/perspective").glob("*.jpg"))
    ]
    print(
        "distances, mm:", [round(next(reconstruct_each([p], ["landmark"])).cameras[0].distance_mm) for p in portraits]
    )
    at_1500_mm = [
        replace(p, photograph=replace(p.photograph, focal_length_px=1500 * p.face.quality.frontal_eye_distance_px / 63))
        for p in portraits
    ]
    for title, given in (("estimated", portraits), ("fixed at 1.5 m", at_1500_mm)):
        shapes = [shapes_mm([portrait]) for portrait in given]
        row(
            f"perspective, distance {title}",
            {m: [face_error_mm(a[m], b[m]) for a, b in combinations(shapes, 2)] for m in METHODS},
        )


def frontal_portraits(shared, view="neutral_front"):
    london = shared / "data" / "london"
    return [london_sitting(london, person["subject"], [view]).portraits[0] for person in london_people(london, "test")]


def expression(shared):
    neutral, smiling = (
        [shapes_mm([p]) for p in frontal_portraits(shared, view)] for view in ("neutral_front", "smiling_front")
    )
    row(
        "one person, smiling and not",
        {m: [face_error_mm(a[m], b[m]) for a, b in zip(neutral, smiling, strict=True)] for m in METHODS},
    )
    row("two people", {m: [face_error_mm(a[m], b[m]) for a, b in combinations(neutral, 2)] for m in METHODS})


def covered(portrait, cover):
    """The photograph with something painted over the face."""
    pixels, at = portrait.photograph.pixels.copy(), portrait.face.landmarks_px.astype(np.int32)
    eyes_px, layer = int(portrait.face.quality.eye_distance_px), pixels.copy()
    if cover == "glasses":
        for eye in portrait.face.five_points_px[:2].astype(int):
            cv2.ellipse(layer, eye.tolist(), (eyes_px * 2 // 5, eyes_px // 4), 0, 0, 360, (25, 20, 20), eyes_px // 22)
        cv2.line(layer, at[193].tolist(), at[417].tolist(), (25, 20, 20), eyes_px // 22)
    elif cover == "fringe":
        cv2.fillPoly(layer, [at[[21, 54, 103, 67, 10, 297, 332, 284, 251, 334, 9, 105]]], (48, 34, 26))
    elif cover == "beard":
        cv2.fillPoly(layer, [at[[58, 172, 136, 149, 152, 378, 365, 397, 288, 432, 406, 18, 182, 212]]], (40, 30, 25))
    elif cover == "shine":
        for spot in at[[151, 50, 280]]:
            cv2.circle(layer, spot.tolist(), eyes_px // 7, (255, 255, 255), -1)
    else:
        skin = (pixels[at[101, 1], at[101, 0]] * 0.9).tolist()
        cv2.line(layer, at[187].tolist(), (at[187] + [-eyes_px // 3, 2 * eyes_px]).tolist(), skin, eyes_px // 2)
    alpha = cv2.GaussianBlur((layer != pixels).any(axis=2).astype(np.float32), (0, 0), 4 if cover == "shine" else 1)[
        ..., None
    ]
    return portrait_of((pixels + alpha * (layer.astype(float) - pixels)).astype(np.uint8))


def occlusion(shared):
    portraits = frontal_portraits(shared)[::4]
    plain = [shapes_mm([portrait]) for portrait in portraits]
    for cover in ("glasses", "fringe", "beard", "shine", "hand"):
        shapes = [shapes_mm([covered(portrait, cover)]) for portrait in portraits]
        row(
            f"moved by painted {cover}",
            {m: [face_error_mm(a[m], b[m]) for a, b in zip(plain, shapes, strict=True)] for m in METHODS},
        )


def albedo(_shared):
    """Invented people, whose albedo is known, lit from one side."""
    face, people = texels(96).face > 0.9, []
    for seed in range(100, 124):
        person = invent_person(seed)
        heads = reconstruct_each([portrait_of(photograph_person(person, Pose(), light=Light((-0.6, 0.3, 1), 0.3)))])
        true_lab = cv2.cvtColor(resized(person.texture, 96).astype(np.float32) / 255, cv2.COLOR_RGB2LAB)[face]
        found = {
            h.method: cv2.cvtColor(resized(h.texture, 96).astype(np.float32) / 255, cv2.COLOR_RGB2LAB)[face]
            for h in heads
        }
        people.append(
            (true_lab[:, 0].mean(), {m: np.median(np.linalg.norm(lab - true_lab, axis=1)) for m, lab in found.items()})
        )
    people.sort(key=lambda person: person[0])
    for third in (people[:8], people[8:16], people[16:]):
        row(
            f"albedo, delta E, skin L* {third[0][0]:.0f} to {third[-1][0]:.0f}",
            {m: [p[1][m] for p in third] for m in METHODS},
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (profile, scans, perspective, expression, occlusion, albedo)}
    print(f"{'mm':<44}" + "".join(f"{name:>14}" for name in (*METHODS, "mean head")))
    for part_name in sys.argv[2:] or parts:
        parts[part_name](Path(sys.argv[1]))
