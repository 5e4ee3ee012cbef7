"""Finds the head in one depth image and its rough pose, at any turn up to a profile.

The mean face is dropped onto each likely place from many directions, and the best-fitting start wins. Colour is
asked only if that fails: face detectors are weakest at the profiles, which a rig's side cameras see.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from lineament.base.arrays import Floats
from lineament.base.pose import Pose
from lineament.errors import LineamentError
from lineament.face.crop import roll_of
from lineament.face.detector import Proposal
from lineament.face.finder import find_subjects
from lineament.face.landmarker import place_landmarks
from lineament.face.landmarker import pose_from as pose_from_landmarks
from lineament.head.camera import HEAD_CENTRE_MM, rotation_of
from lineament.head.maps import ramp
from lineament.head.model import head_model
from lineament.head.raster import vertex_normals
from lineament.head.template import template
from lineament.rgbd.frames import Frame, moved, pose_from
from lineament.rgbd.fusion.angles import angles_of, line_of_sight
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.joint import Fit, refine
from lineament.rgbd.fusion.nearest import settle_rigidly
from lineament.rgbd.fusion.surface import Surface, surface_around

RANGE_MM = (150, 2000)
GRID_PX = 120  # across the image in which bodies are told apart
LEAST_AREA_MM2, MOST_BODIES = 8000.0, 4
HEAD_HEIGHT_MM, HEAD_RADIUS_MM = 210.0, 60.0
COARSE_PIXEL_MM = 3.0
YAWS_DEG, PITCHES_DEG = range(-90, 91, 30), (-15, 15)
SHIFTS_MM = ((0, 0), (0, 35), (-35, 10), (35, 10))  # hair, a hat or a collar moves the outline off the skull
# The share of the face that lies on the measured surface. The mean face fits a real one by 0.6 to 0.95, and the back
# of a head by up to 0.69. With its shape set free, it fits the first by 0.82 or more and the second by up to 0.77.
LEAST_FIT, SURE_FIT, LEAST_FREE_FIT, FREE_FIT_MM = 0.5, 0.78, 0.8, 2.5
MOST_DOUBTS, APART_MM, SAME_YAW_DEG = 5, 130.0, 30.0
BYSTANDER_MM = 400.0  # a second head this much farther away is not the subject


class NoHead(LineamentError):
    """A view shows no head, or not just one."""


@dataclass(frozen=True, eq=False)
class Find:
    """A head's rough pose in one depth image."""

    pose: Floats  # from the head's frame to the camera's
    fit: float  # the share of the face that lies on the measured surface

    @property
    def centre_mm(self) -> Floats:
        return moved(HEAD_CENTRE_MM, self.pose)


def locate_head(frame: Frame, thorough: bool = True) -> Find:
    """Unless `thorough`, only upright heads with nothing on top of them are found."""
    bodies = list(_bodies(frame))
    heads = _heads_among(frame, [find for body in bodies for find in _try_at(frame, _top_of(body))])
    if thorough and bodies and not heads:
        places = [*((centre_mm, 0.0) for centre_mm in _other_places(bodies[0])), *_faces_in_colour(frame)]
        heads = _heads_among(frame, [find for place in places for find in _try_at(frame, *place)])
    heads.sort(key=lambda find: find.centre_mm[2])
    name = frame.sensor.serial
    if not heads:
        raise NoHead(f"{name}: no face found. It must be 0.2 to 2 m away, with depth in mm, and at most in profile.")
    if len(heads) > 1 and heads[1].centre_mm[2] < heads[0].centre_mm[2] + BYSTANDER_MM:
        raise NoHead(f"{name}: {len(heads)} people are about equally near the camera. Only one may be.")
    return heads[0]


def follow_head(surface: Surface, pose: Floats) -> Find:
    """From where it was a moment ago."""
    return _settle(surface, pose[None], (20.0, 12.0, 8.0, 6.0))[0]


def _heads_among(frame: Frame, finds: list[Find]) -> list[Find]:
    """One for each head. The mean face can fit an unusual one better in a wrong pose, so doubt gets a second look."""
    sure = [find for find in finds if find.fit > SURE_FIT]
    doubtful = [
        find for find in finds if find.fit > LEAST_FIT and all(_apart_mm(find, each) > APART_MM for each in sure)
    ]
    freed = [_with_free_shape(frame, find) for find in sorted(doubtful, key=lambda find: -find.fit)[:MOST_DOUBTS]]
    finds = sure + [each for each in freed if each.fit > LEAST_FREE_FIT or _looks_like_a_face(frame, each)]
    finds.sort(key=lambda find: -find.fit)
    return [find for rank, find in enumerate(finds) if all(_apart_mm(find, each) > APART_MM for each in finds[:rank])]


def _with_free_shape(frame: Frame, find: Find) -> Find:
    surface, chosen = surface_around(frame, find.centre_mm, 2.0), guide().coarse_samples
    fit = refine([surface], Fit.starting([find.pose]), (12.0, 8.0, 5.0))
    points_mm, normals = fit.vertices_mm[chosen], vertex_normals(fit.vertices_mm, template().triangles)[chosen]
    found, sight = (
        surface.match(points_mm, normals, fit.poses[0], 6.0, 2.0),
        np.linalg.inv(fit.poses[0])[:3, 3] - points_mm,
    )
    due = ramp(np.sum(normals * sight, axis=1) / np.linalg.norm(sight, axis=1), 0.2, 0.53)
    on_surface = (found.trust > 0) * np.maximum(1 - (found.gaps_mm(points_mm) / FREE_FIT_MM) ** 2, 0)
    return Find(find.pose, float(due @ on_surface / max(due.sum(), 0.25 * len(due))))


def _looks_like_a_face(frame: Frame, find: Find) -> bool:
    """For depth that is too noisy to tell: the landmarker must see a face there, turned the same way."""
    sensor, landmarks_mm = frame.sensor, head_model().landmarker.anchors.on(guide().mean_mm)
    at_px = sensor.colour.project(moved(landmarks_mm, sensor.to_colour @ find.pose))[:, :2]
    roll_rad = roll_of(at_px[263] - at_px[33], (at_px[152] - at_px[10]) / 2)
    box = Proposal((at_px.min(axis=0) + at_px.max(axis=0)) / 2, float(np.ptp(at_px, axis=0).max()), roll_rad, 1.0)
    points, presence = place_landmarks(frame.pixels(), box)
    return presence > 0.5 and abs(pose_from_landmarks(points).yaw_deg - angles_of(find.pose).yaw_deg) < SAME_YAW_DEG


def _apart_mm(first: Find, second: Find) -> float:
    return float(np.linalg.norm(first.centre_mm - second.centre_mm))


def _bodies(frame: Frame) -> Iterator[Floats]:
    """The points of each connected thing in range, the nearest first."""
    lens = frame.sensor.depth
    step = max(round(lens.fx / GRID_PX), 1)
    depth_mm, rays = cv2.medianBlur(frame.depth_mm[::step, ::step].astype(np.float32), 3), lens.rays[::step, ::step]
    farthest_mm = cv2.dilate(depth_mm, np.ones((3, 3)))
    nearest_mm = cv2.erode(np.where(depth_mm > 0, depth_mm, farthest_mm), np.ones((3, 3)))
    solid = (depth_mm > RANGE_MM[0]) & (depth_mm < RANGE_MM[1]) & (farthest_mm - nearest_mm < 40 + 0.06 * depth_mm)
    count, labels = cv2.connectedComponents(solid.astype(np.uint8), connectivity=4)
    areas_mm2 = np.bincount(labels[solid], (depth_mm[solid] * step / lens.fx) ** 2, count)
    large = [labels == label for label in np.flatnonzero(areas_mm2 > LEAST_AREA_MM2)]
    for body in sorted(large, key=lambda body: depth_mm[body].mean())[:MOST_BODIES]:
        yield rays[body] * depth_mm[body][:, None]


def _top_of(body_mm: Floats) -> Floats:
    return _centre_of(body_mm[body_mm[:, 1] < body_mm[:, 1].min() + HEAD_HEIGHT_MM])


def _other_places(body_mm: Floats) -> Iterator[Floats]:
    """For a head that touches a wall or a chair, and for one under much hair."""
    for slab_mm in (90, 200):
        yield _top_of(body_mm[body_mm[:, 2] < np.percentile(body_mm[:, 2], 2) + slab_mm])
    for side_mm in (-55, 55):
        yield _top_of(body_mm) + np.array([side_mm, 50, 20])


def _centre_of(points_mm: Floats) -> Floats:
    middle_mm = np.median(points_mm, axis=0)
    return middle_mm * (1 + HEAD_RADIUS_MM / np.linalg.norm(middle_mm))


def _faces_in_colour(frame: Frame) -> Iterator[tuple[Floats, float]]:
    """The middle and the roll of each head that the colour image shows, whichever way up it is."""
    sensor, valid = frame.sensor, (frame.depth_mm > RANGE_MM[0]) & (frame.depth_mm < RANGE_MM[1])
    points_mm = (sensor.depth.rays[valid] * frame.depth_mm[valid][:, None])[::3]
    if not len(points_mm):
        return
    points_px, pixels = sensor.colour.project(moved(points_mm, sensor.to_colour))[:, :2], frame.pixels()
    for quarters in (0, 1, 3, 2):
        faces = find_subjects(np.ascontiguousarray(np.rot90(pixels, quarters)))
        for face in faces:
            mask = np.zeros(np.rot90(pixels, quarters).shape[:2], np.uint8)
            mask = np.rot90(
                cv2.fillConvexPoly(mask, cv2.convexHull(face.landmarks_px.astype(np.int32)), (1,)), -quarters
            )
            columns, rows = np.clip(points_px, 0, np.array(mask.shape[::-1]) - 1).astype(int).T
            if (on_face := mask[rows, columns] > 0).sum() > 50:
                yield _centre_of(points_mm[on_face]), face.pose.roll_deg - 90 * quarters
        if any(abs(face.pose.roll_deg) < 45 for face in faces):
            return


def _try_at(frame: Frame, centre_mm: Floats, roll_deg: float = 0.0) -> list[Find]:
    surface = surface_around(frame, centre_mm, COARSE_PIXEL_MM)
    sight = line_of_sight(centre_mm) @ rotation_of(Pose(roll_deg=roll_deg))
    rotations = [sight @ rotation_of(Pose(*angles)) for angles in product(YAWS_DEG, PITCHES_DEG)]
    starts = np.tile(np.eye(4), (len(rotations), len(SHIFTS_MM), 1, 1))
    starts[..., :3, :3] = np.array(rotations)[:, None]
    starts[..., :3, 3] = (
        centre_mm + np.multiply(SHIFTS_MM, [1, -1]) @ sight[:, :2].T - starts[..., :3, :3] @ HEAD_CENTRE_MM
    )
    finds = _settle(surface, starts.reshape(-1, 4, 4), (60.0, 40.0, 25.0, 18.0, 12.0), thinning=2)
    poses = np.array([find.pose for find in _distinct(finds, 10)[:10]])
    return _distinct(_settle(surface, poses, (15.0, 12.0, 10.0, 8.0, 8.0, 6.0, 6.0)), 20)


def _distinct(finds: list[Find], apart_mm: float) -> list[Find]:
    """Drops each that puts the nose and the middle of the head where an earlier one did."""
    probes_mm = np.array([guide().mean_mm[guide().nose_tip], HEAD_CENTRE_MM])
    places_mm = [moved(probes_mm, find.pose).ravel() for find in finds]
    repeats = np.tril(cdist(places_mm, places_mm) < apart_mm, -1).any(axis=1)
    return [find for find, repeated in zip(finds, repeats, strict=True) if not repeated]


def _settle(surface: Surface, poses: Floats, reaches_mm: tuple[float, ...], thinning: int = 1) -> list[Find]:
    """The best first."""
    model = guide()
    chosen = model.coarse_samples[::thinning]
    points_mm, normals = model.mean_mm[chosen], model.normals[chosen]
    # Any rounded thing fits a cheek or a brow. It takes a face to fit the nose as well.
    influences = model.face[chosen] * (1 + 3 * (np.linalg.norm(points_mm - model.mean_mm[model.nose_tip], axis=1) < 35))
    images = surface.points_mm, surface.normals, surface.trust, surface.terms
    poses = poses.copy()
    fits = [
        settle_rigidly(pose, points_mm, normals, influences, *images, np.array(reaches_mm), surface.pixel_mm)
        for pose in poses
    ]
    return [Find(pose_from(poses[at][:3, :3], poses[at][:3, 3]), fits[at]) for at in np.argsort(fits)[::-1]]
