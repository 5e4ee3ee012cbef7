"""Finds the head in one depth image and its rough pose, at any turn up to a profile.

The mean face is dropped onto each likely place from many directions, and the best-fitting start wins. Colour is
asked only if that fails: face detectors are weakest at the profiles, which a rig's side cameras see.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numba import njit

from lineament.arrays import Floats
from lineament.errors import LineamentError
from lineament.face.face import Pose
from lineament.head.camera import HEAD_CENTRE_MM, pose_of, rotation_of
from lineament.rgbd.frames import FACING_CAMERA, Frame, moved, pose_from
from lineament.rgbd.fusion.guide import guide
from lineament.rgbd.fusion.surface import Surface, nearest_measured, surface_around

RANGE_MM = (150, 2000)
GRID_PX = 120  # across the image in which bodies are told apart
LEAST_AREA_MM2, MOST_BODIES = 8000.0, 4
HEAD_HEIGHT_MM, HEAD_RADIUS_MM = 210.0, 60.0
COARSE_PIXEL_MM = 3.0
YAWS_DEG, PITCHES_DEG = range(-90, 91, 30), (-15, 15)
SHIFTS_MM = ((0, 0), (0, 35), (-35, 10), (35, 10))  # hair, a hat or a collar moves the outline off the skull
FIT_MM = 5.0  # a point of the mean face counts in full on the surface, and not at all this far from it
LEAST_FIT, SURE_FIT = 0.5, 0.6
BYSTANDER_MM = 400.0  # a second head this much farther away is not the subject


class NoHead(LineamentError):
    """A view shows no head, or not just one."""


@dataclass(frozen=True, eq=False)
class Find:
    pose: Floats  # from the head's frame to the camera's
    fit: float  # the share of the face that lies on the measured surface

    @property
    def centre_mm(self) -> Floats:
        return moved(HEAD_CENTRE_MM, self.pose)


def angles_of(pose: Floats) -> Pose:
    """How the head is turned from the line between it and the camera."""
    x, y, z = np.linalg.inv(pose)[:3, 3] - HEAD_CENTRE_MM
    yaw_deg, pitch_deg = np.degrees([np.arctan2(-x, z), np.arctan2(y, np.hypot(x, z))]).tolist()
    return Pose(yaw_deg, pitch_deg, pose_of(FACING_CAMERA @ pose[:3, :3]).roll_deg)


def line_of_sight(point_mm: Floats) -> Floats:
    """The rotation of a head at this point that looks straight into the camera."""
    forward = point_mm / np.linalg.norm(point_mm)
    across = np.cross([0, 1, 0], forward) / np.hypot(forward[0], forward[2])
    return np.c_[across, np.cross(forward, across), forward] @ FACING_CAMERA


def locate_head(frame: Frame, thorough: bool = True) -> Find:
    """Unless `thorough`, only upright heads with nothing on top of them are found."""
    bodies = list(_bodies(frame))
    finds = [_best_start(frame, _centre_of(body[body[:, 1] < body[:, 1].min() + HEAD_HEIGHT_MM])) for body in bodies]
    if thorough and max((find.fit for find in finds), default=0) < SURE_FIT:
        finds += [_best_start(frame, centre_mm, roll_deg) for centre_mm, roll_deg in _faces_in_colour(frame)]
    finds = sorted((find for find in finds if find.fit > LEAST_FIT), key=lambda find: -find.fit)
    heads = [
        find
        for rank, find in enumerate(finds)
        if not rank or (find.fit > SURE_FIT and all(_apart_mm(find, other) > 130 for other in finds[:rank]))
    ]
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


def _apart_mm(first: Find, second: Find) -> float:
    return float(np.linalg.norm(first.centre_mm - second.centre_mm))


def _bodies(frame: Frame) -> Iterator[Floats]:
    """The points of each connected thing in range, the nearest first."""
    lens = frame.sensor.depth
    step = max(round(lens.fx / GRID_PX), 1)
    depth_mm, rays = frame.depth_mm[::step, ::step].astype(np.float32), lens.rays[::step, ::step]
    depth_mm = cv2.medianBlur(depth_mm, 3)
    farthest_mm = cv2.dilate(depth_mm, np.ones((3, 3)))
    nearest_mm = cv2.erode(np.where(depth_mm > 0, depth_mm, farthest_mm), np.ones((3, 3)))
    solid = (depth_mm > RANGE_MM[0]) & (depth_mm < RANGE_MM[1]) & (farthest_mm - nearest_mm < 40 + 0.06 * depth_mm)
    count, labels = cv2.connectedComponents(solid.astype(np.uint8), connectivity=4)
    areas_mm2 = np.bincount(labels[solid], (depth_mm[solid] * step / lens.fx) ** 2, count)
    large = [labels == label for label in np.flatnonzero(areas_mm2 > LEAST_AREA_MM2)]
    for body in sorted(large, key=lambda body: depth_mm[body].mean())[:MOST_BODIES]:
        yield rays[body] * depth_mm[body][:, None]


def _centre_of(points_mm: Floats) -> Floats:
    middle_mm = np.median(points_mm, axis=0)
    return middle_mm * (1 + HEAD_RADIUS_MM / np.linalg.norm(middle_mm))


def _faces_in_colour(frame: Frame) -> Iterator[tuple[Floats, float]]:
    """The middle and the roll of each head that the colour image shows, whichever way up it is."""
    from lineament.face.finder import find_subjects

    sensor, valid = frame.sensor, (frame.depth_mm > RANGE_MM[0]) & (frame.depth_mm < RANGE_MM[1])
    points_mm = (sensor.depth.rays[valid] * frame.depth_mm[valid][:, None])[::3]
    if not len(points_mm):
        return
    points_px, pixels = sensor.colour.project(moved(points_mm, sensor.to_colour))[:, :2], frame.pixels()
    for quarters in (0, 1, 3, 2):
        faces = find_subjects(np.ascontiguousarray(np.rot90(pixels, quarters)))
        for face in faces:
            mask = np.zeros(np.rot90(pixels, quarters).shape[:2], np.uint8)
            mask = np.rot90(cv2.fillConvexPoly(mask, cv2.convexHull(face.landmarks_px.astype(np.int32)), (1,)), -quarters)
            columns, rows = np.clip(points_px, 0, np.array(mask.shape[::-1]) - 1).astype(int).T
            if (on_face := mask[rows, columns] > 0).sum() > 50:
                yield _centre_of(points_mm[on_face]), face.pose.roll_deg - 90 * quarters
        if any(abs(face.pose.roll_deg) < 45 for face in faces):
            return


def _best_start(frame: Frame, centre_mm: Floats, roll_deg: float = 0.0) -> Find:
    surface = surface_around(frame, centre_mm, COARSE_PIXEL_MM)
    sight = line_of_sight(centre_mm) @ rotation_of(Pose(roll_deg=roll_deg))
    rotations = [sight @ rotation_of(Pose(*angles)) for angles in product(YAWS_DEG, PITCHES_DEG)]
    starts = np.tile(np.eye(4), (len(rotations), len(SHIFTS_MM), 1, 1))
    starts[..., :3, :3] = np.array(rotations)[:, None]
    starts[..., :3, 3] = centre_mm + np.multiply(SHIFTS_MM, [1, -1]) @ sight[:, :2].T - starts[..., :3, :3] @ HEAD_CENTRE_MM
    finds = _settle(surface, starts.reshape(-1, 4, 4), (60.0, 40.0, 25.0, 18.0, 12.0), thinning=2)
    return _settle(surface, np.array([find.pose for find in finds[:8]]), (15.0, 12.0, 10.0, 8.0, 8.0, 6.0, 6.0))[0]


def _settle(surface: Surface, poses: Floats, reaches_mm: tuple[float, ...], thinning: int = 1) -> list[Find]:
    """The best first."""
    model = guide()
    chosen = model.coarse_samples[::thinning]
    points_mm, normals = model.mean_mm[chosen], model.normals[chosen]
    # Any rounded thing fits a cheek or a brow. It takes a face to fit the nose as well.
    says = model.face[chosen] * (1 + 3 * (np.linalg.norm(points_mm - model.mean_mm[model.nose_tip], axis=1) < 35))
    images = surface.points_mm, surface.normals, surface.trust, surface.terms
    poses = poses.copy()
    fits = [_icp(pose, points_mm, normals, says, *images, np.array(reaches_mm), surface.pixel_mm) for pose in poses]
    return [Find(pose_from(poses[at][:3, :3], poses[at][:3, 3]), fits[at]) for at in np.argsort(fits)[::-1]]


@njit(cache=True, nogil=True)
def _icp(
    pose: Floats,
    points_mm: Floats,
    normals: Floats,
    says: Floats,
    measured_mm: Floats,
    measured_normals: Floats,
    trust: Floats,
    terms: Floats,
    reaches_mm: Floats,
    pixel_mm: float,
) -> float:
    """Moves `pose` by damped point-to-plane steps, and returns its fit."""
    fit, row = 0.0, np.zeros(6)
    at_mm, facing = np.empty_like(points_mm), np.empty_like(normals)
    for reach_mm in reaches_mm:
        at_mm[:], facing[:] = 0, 0
        for index in range(len(points_mm)):
            for a in range(3):
                at_mm[index, a] = pose[a, 3]
                for b in range(3):
                    at_mm[index, a] += pose[a, b] * points_mm[index, b]
                    facing[index, a] += pose[a, b] * normals[index, b]
        search_px = round(reach_mm / 2.5 / pixel_mm)
        found = nearest_measured(at_mm, facing, measured_mm, measured_normals, trust, terms, np.float32(reach_mm), search_px)
        system, pull = np.diag(np.array([2e3, 2e3, 2e3, 0.5, 0.5, 0.5])), np.zeros(6)
        fitting, expected = 0.0, 0.0
        for index in range(len(points_mm)):
            gap_mm = sight = 0.0
            for a in range(3):
                b, c = (a + 1) % 3, (a + 2) % 3
                gap_mm += (found[index, a] - at_mm[index, a]) * found[index, 3 + a]
                sight -= at_mm[index, a] * facing[index, a] / at_mm[index, 2]
                row[a] = (at_mm[index, b] - pose[b, 3]) * found[index, 3 + c]
                row[a] -= (at_mm[index, c] - pose[c, 3]) * found[index, 3 + b]
                row[3 + a] = found[index, 3 + a]
            due = says[index] * min(max(3 * sight - 0.6, 0.0), 1.0)
            expected += due
            if found[index, 6] > 0:
                fitting += due * max(1 - (gap_mm / FIT_MM) ** 2, 0.0)
                say = says[index] / (1 + (3 * gap_mm / reach_mm) ** 2)
                for a in range(6):
                    pull[a] += say * gap_mm * row[a]
                    for b in range(6):
                        system[a, b] += say * row[a] * row[b]
        fit = fitting / max(expected, 0.33 * says.sum())
        step = np.linalg.solve(system, pull)
        x, y, z = step[0] / 2, step[1] / 2, step[2] / 2
        cross = np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])
        turn = np.eye(3) + 2 * (cross + cross @ cross) / (1 + x * x + y * y + z * z)  # Cayley's rotation
        pose[:3, :3] = turn @ pose[:3, :3].copy()
        pose[:3, 3] += step[3:]
    return fit
