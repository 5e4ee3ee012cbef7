"""The morphable model: a head is the mean plus identity and expression modes, whose weights are standard normal."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lineament.base.arrays import Floats, Ints
from lineament.base.pose import Pose
from lineament_resources import RESOURCES

MODEL_FILE = RESOURCES / "head_model.npz"


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points fixed to the surface, each a mix of vertices."""

    vertices: Ints
    weights: Floats

    @classmethod
    def at(cls, vertices: Ints) -> "Anchors":
        return cls(vertices[:, None], np.ones((len(vertices), 1), np.float32))

    def on(self, per_vertex: Floats) -> Floats:
        return np.einsum("nc,nc...->n...", self.weights, per_vertex[self.vertices])

    def __getitem__(self, rows: np.ndarray | list[int]) -> "Anchors":
        return Anchors(self.vertices[rows], self.weights[rows])


@dataclass(frozen=True, eq=False)
class Landmarker:
    """Where the landmarker's points sit on the head, and how it errs. Errors are in mm in an upright image."""

    anchors: Anchors
    bias_mm: Floats  # 468 x 2 x pose terms
    error_modes_mm: Floats  # 468 x 2 x modes: errors that many landmarks share
    jitter_mm: Floats  # 468: each one's own error


def pose_terms(pose: Pose) -> Floats:
    turn = np.sin(np.radians(np.clip(pose.yaw_deg, -50, 50)))
    return np.array([1, turn, turn**2])


@dataclass(frozen=True, eq=False)
class HeadModel:
    """A linear model of the head's shape, with the places of the landmarks on it."""

    mean_mm: Floats
    identity_mm: Floats  # vertices x 3 x modes
    expression_mm: Floats  # the same; a smile, an open jaw and two bends of the neck come first
    landmarker: Landmarker

    def vertices(self, identity: Floats, expression: Floats | None = None) -> Floats:
        vertices_mm = self.mean_mm + mix(self.identity_mm, identity)
        return vertices_mm if expression is None else vertices_mm + mix(self.expression_mm, expression)


def mix(modes: Floats, weights: Floats) -> Floats:
    flat = modes.reshape(-1, modes.shape[-1]) @ weights.astype(np.float32)
    return flat.reshape(*modes.shape[:-1], *weights.shape[1:])


def read_head_model(path: Path) -> HeadModel:
    with np.load(path) as stored:
        anchors = Anchors(stored["anchor_vertices"], stored["anchor_weights"])
        return HeadModel(
            stored["mean_mm"],
            stored["identity_mm"].astype(np.float32),
            stored["expression_mm"].astype(np.float32),
            Landmarker(anchors, stored["bias_mm"], stored["error_modes_mm"], stored["jitter_mm"]),
        )


def write_head_model(model: HeadModel, path: Path) -> None:
    np.savez(
        path,
        mean_mm=model.mean_mm.astype(np.float32),
        identity_mm=model.identity_mm.astype(np.float16),
        expression_mm=model.expression_mm.astype(np.float16),
        anchor_vertices=model.landmarker.anchors.vertices,
        anchor_weights=model.landmarker.anchors.weights,
        bias_mm=model.landmarker.bias_mm.astype(np.float32),
        error_modes_mm=model.landmarker.error_modes_mm.astype(np.float32),
        jitter_mm=model.landmarker.jitter_mm.astype(np.float32),
    )


@cache
def head_model() -> HeadModel:
    return read_head_model(MODEL_FILE)
