"""The measured surface alone, as a coloured mesh: nothing in it comes from the head model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.head.camera import HEAD_CENTRE_MM
from lineament.head.maps import sample, to_bytes
from lineament.rgbd.capture import Capture
from lineament.rgbd.frames import moved
from lineament.rgbd.fusion.surface import Matches, Surface, grid_triangles, surface_around

HALF_EXTENT_MM = np.array([125.0, 140.0, 135.0])  # of the ellipsoid around a head, with its hair
MERGE_MM = 4.0  # views this close see the same surface
LONGEST_EDGE_PIXELS = 7.0
REDUNDANT = 0.4  # a point is left out if it is trusted less than this share of the best view there


@dataclass(frozen=True, eq=False)
class Scan:
    """A mesh of measured points."""

    vertices_mm: Floats
    triangles: Ints
    colours: Rgb  # one for each vertex


def scan_of(capture: Capture) -> Scan:
    """Each view gives the part that it saw best, moved onto the mean of all that saw it."""
    pairs = list(zip(capture.frames, capture.poses, strict=True))
    surfaces = [surface_around(frame, moved(HEAD_CENTRE_MM, pose)) for frame, pose in pairs]
    images = [frame.pixels() for frame in capture.frames]
    samples = [surface.samples(pose) for surface, pose in zip(surfaces, capture.poses, strict=True)]
    found = [
        [
            own if other is surface else other.match(own.points_mm, own.normals, pose, MERGE_MM)
            for other, pose in zip(surfaces, capture.poses, strict=True)
        ]
        for surface, own in zip(surfaces, samples, strict=True)
    ]
    colours = [
        np.array([colours_at(own.points_mm, *view) for view in zip(surfaces, capture.poses, images, strict=True)])
        for own in samples
    ]
    gains = _gains(found, colours)
    vertices_mm, triangles, blended, count = [], [], [], 0
    for view, (surface, own) in enumerate(zip(surfaces, samples, strict=True)):
        trusts = np.array([each.trust for each in found[view]])
        shares = trusts / trusts.sum(axis=0)
        gaps_mm = np.array([each.gaps_mm(own.points_mm) for each in found[view]])
        inside = np.linalg.norm((own.points_mm - HEAD_CENTRE_MM) / HALF_EXTENT_MM, axis=1) < 1
        kept, image = inside & (own.trust >= REDUNDANT * trusts.max(axis=0)), surface.valid
        image[image.copy()] = kept
        vertices_mm.append((own.points_mm + own.normals * (shares * gaps_mm).sum(axis=0)[:, None])[kept])
        triangles.append(grid_triangles(image, surface.points_mm, LONGEST_EDGE_PIXELS * surface.pixel_mm) + count)
        blended.append(np.einsum("vn,vnc,vc->nc", shares, colours[view], gains)[kept])
        count += int(kept.sum())
    return Scan(np.concatenate(vertices_mm), np.concatenate(triangles), to_bytes(np.concatenate(blended)))


def colours_at(points_mm: Floats, surface: Surface, pose: Floats, pixels: Rgb) -> Rgb:
    sensor = surface.frame.sensor
    return sample(pixels, sensor.colour.project(moved(points_mm, sensor.to_colour @ pose)))


def _gains(found: Sequence[Sequence[Matches]], colours: Sequence[Rgb]) -> Floats:
    """For each view, the factors on red, green and blue that make it agree with those that it overlaps."""
    count = len(found)
    system, pull = np.eye(count), np.zeros((count, 3))
    for first, second in combinations(range(count), 2):
        influence = np.minimum(found[first][first].trust, found[first][second].trust)
        ratio_log = np.log((influence @ colours[first][second] + 1) / (influence @ colours[first][first] + 1))
        difference = np.eye(count)[first] - np.eye(count)[second]
        system += influence.sum() * np.outer(difference, difference)
        pull += influence.sum() * np.outer(difference, ratio_log)
    return np.exp(np.linalg.solve(system, pull))
