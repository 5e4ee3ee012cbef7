"""Pictures with known head parameters, for the regressor to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.evidence.images import read_photograph
from lineament.face.crop import square_transform, warp
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.head.camera import Camera, rotation_of
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.head.render import Light, render_over
from lineament.head.template import template
from lineament.progress import Progress
from lineament.reconstruction.fitting.fit import Sitting, fit_head, is_profile
from lineament.reconstruction.landmark import fit_shape_to_landmarks
from lineament.reconstruction.mobilenet import INPUT_PX
from lineament.reconstruction.regressor import crop_around, crop_transform, face_crop
from lineament.reconstruction.shape import Shape, finish
from lineament.training.heads.prior import training_people
from lineament.training.heads.refine import in_studio

RENDERED_COUNT = 16_000
TEXTURED_EVERY = 8  # of the photographs, this many to one lend their texture to the rendered heads
STUDIO_REPEATS = 6


@dataclass(frozen=True, eq=False)
class Example:
    """A picture with its true head parameters."""

    crop: Rgb
    identity: Floats
    expression: Floats


def make_examples(data: Path, progress: Progress) -> list[Example]:
    """Rendered heads have exact labels and wrong looks. Photographs are model-labelled, by the landmark fit."""
    examples: list[Example] = []
    lenders: list[tuple[Head, Example]] = []
    for person in progress.part(0, 0.15).each(training_people(data / "london"), "Labelling the studio photographs"):
        sitting = in_studio(Sitting([*person.neutral.portraits, *person.smiling.portraits]))
        shape = Shape(head_model(), fit_head(head_model(), sitting))
        labelled = list(_labelled(shape, sitting))
        examples += STUDIO_REPEATS * labelled
        neutral = replace(shape, estimate=replace(shape.estimate, views=shape.estimate.views[:5]))
        lenders += 10 * [(finish(neutral, person.neutral, "landmark"), labelled[0])]
    paths = sorted((data / "lfw-train").glob("*/*.jpg"))
    for index, path in enumerate(progress.part(0.15, 0.6).each(paths, "Labelling the other photographs")):
        photograph = read_photograph(path)
        if (face := central_face(photograph.pixels)) is not None and abs(face.pose.yaw_deg) < 45:
            sitting = Sitting([Portrait(photograph, face)])
            shape = fit_shape_to_landmarks(sitting)
            examples += _labelled(shape, sitting)
            if index % TEXTURED_EVERY == 0:
                lenders.append((finish(shape, sitting, "landmark"), examples[-1]))
    rng = np.random.default_rng(0)
    for _ in progress.part(0.6, 1).each(range(RENDERED_COUNT), "Rendering heads"):
        examples.append(
            _rendered(*lenders[rng.integers(len(lenders))], examples[rng.integers(len(examples))].crop, rng)
        )
    return examples


def _labelled(shape: Shape, sitting: Sitting) -> Iterator[Example]:
    for portrait, view in zip(sitting.portraits, shape.estimate.views, strict=True):
        if not is_profile(view):
            yield Example(
                face_crop(portrait.photograph.pixels, crop_transform(portrait)),
                shape.estimate.identity,
                view.expression,
            )


def _rendered(lender: Head, labels: Example, backdrop: Rgb, rng: np.random.Generator) -> Example:
    """The lender's texture on a new shape. Half of the lender's own is kept, since looks and shape go together."""
    model, mesh = head_model(), template()
    identity = 0.5 * labels.identity + 0.85 * rng.standard_normal(len(labels.identity))
    vertices_mm = model.vertices(identity, labels.expression)
    head = replace(lender, photographed_mm=vertices_mm, triangles=mesh.triangles, corner_uv=mesh.corner_uv)
    pose = Pose(rng.normal(0, 12), rng.normal(-2, 7), rng.normal(0, 1))
    camera = Camera(rotation_of(pose), np.zeros(2), 1.0, 1000 / np.exp(rng.normal(-0.2, 0.6)))
    landmarks_px = camera.project(model.landmarker.anchors.on(vertices_mm))[:, :2]
    camera = camera.warped(crop_around(landmarks_px, 0.0))
    corner = warp(
        backdrop, square_transform(rng.choice([8, INPUT_PX - 8], 2), 24, rng.uniform(0, 6), INPUT_PX), INPUT_PX
    )
    light = Light((rng.normal(0, 0.4), rng.normal(0.3, 0.3), 1.0), ambient=rng.uniform(0.05, 0.6))
    return Example(render_over(head, camera, cv2.blur(corner, (5, 5)), light), identity, labels.expression)
