"""The people that the built-in recogniser learns from, as photographs and as synthetic views."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lineament.arrays import Floats, Ints
from lineament.training.faces import Canvas, Recipe, blend

PARTNERS = 60  # a face is blended with one of this many that are nearest in pose


@dataclass(frozen=True, eq=False)
class Draw:
    seen: Canvas  # what the camera films
    photograph: Canvas  # the same person, photographed well
    sources: tuple[int, int]  # the photographs that it came from
    second_share: float


@dataclass(frozen=True, eq=False)
class Pool:
    photographs: list[Canvas]
    people: Ints  # for each photograph, counting from 0
    views: list[Canvas] = field(default_factory=list)
    view_sources: list[int] = field(default_factory=list)  # the photograph that each view's head was made from

    def draw(self, rng: np.random.Generator, view_share: float, blend_share: float) -> Draw:
        synthetic = bool(self.views) and rng.random() < view_share
        canvases, poses = (self.views, self._view_poses) if synthetic else (self.photographs, self._poses)
        first = int(rng.choice(len(canvases)) if synthetic else np.searchsorted(self._cumulative_chance, rng.random()))
        source = self.view_sources[first] if synthetic else first
        if rng.random() >= blend_share:
            return Draw(canvases[first], self.photographs[source], (source, source), 0.0)
        gaps = np.abs(np.abs(poses[:, 0]) - abs(poses[first, 0])) + 0.5 * np.abs(poses[:, 1] - poses[first, 1])
        second = int(rng.choice(np.argpartition(gaps, min(PARTNERS, len(gaps) - 1))[:PARTNERS]))
        other_source = self.view_sources[second] if synthetic else second
        recipe = Recipe.random(rng)
        photograph = _blend_facing_alike(self.photographs[source], self.photographs[other_source], recipe)
        seen = _blend_facing_alike(canvases[first], canvases[second], recipe) if synthetic else photograph
        return Draw(seen, photograph, (source, other_source), recipe.share)

    @cached_property
    def _cumulative_chance(self) -> Floats:
        """Turned faces are scarce, and people with many photographs should not crowd out the rest."""
        weights = (1 + (self._poses[:, 0] / 25) ** 2).clip(max=4) / np.sqrt(np.bincount(self.people)[self.people])
        return np.cumsum(weights) / weights.sum() + 1e-9

    @cached_property
    def _poses(self) -> Floats:
        return _poses_of(self.photographs)

    @cached_property
    def _view_poses(self) -> Floats:
        return _poses_of(self.views)


def _poses_of(canvases: list[Canvas]) -> Floats:
    return np.array([[canvas.pose.yaw_deg, canvas.pose.pitch_deg] for canvas in canvases])


def _blend_facing_alike(first: Canvas, second: Canvas, recipe: Recipe) -> Canvas:
    return blend(first, second if first.pose.yaw_deg * second.pose.yaw_deg > 0 else second.mirrored(), recipe)
