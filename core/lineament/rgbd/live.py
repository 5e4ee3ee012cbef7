"""Follows the head from moment to moment, for the live view and its guidance. A capture is fused afresh."""

import time
from collections import deque
from dataclasses import dataclass
from threading import Event, Thread

import numpy as np

from lineament.base.arrays import Floats
from lineament.errors import message_of
from lineament.head.camera import HEAD_CENTRE_MM
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.head.template import template
from lineament.rgbd.frames import Frame, moved
from lineament.rgbd.fusion.angles import FRONT_DEG, angles_of
from lineament.rgbd.fusion.colouring import mixed_quickly, project_view
from lineament.rgbd.fusion.joint import Fit, refine
from lineament.rgbd.fusion.locate import LEAST_FIT, NoHead, follow_head, locate_head
from lineament.rgbd.fusion.moulding import BROAD, measured_share, moulded
from lineament.rgbd.fusion.surface import Surface, surface_around
from lineament.rgbd.rig import RATE_WINDOW, Moment, Rig, rate_hz

PIXEL_MM, TEXELS = 2.6, 320
UNSEEN_RGB = (128, 128, 132)
MOST_RATE_HZ = 15.0
THOROUGH_EVERY_S = 2.0  # the search by colour is too slow for every moment
KINECT_RANGE_MM, OTHER_RANGE_MM = (550.0, 1100.0), (200.0, 1100.0)  # beyond these the face is too near or too coarse
GOOD_COVERAGE = 0.85


@dataclass(frozen=True, eq=False)
class Sighting:
    """Where one camera sees the head."""

    centre_mm: Floats  # of the head, in the camera's frame
    distance_mm: float  # to the eyes
    yaw_deg: float


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The live view's state at one moment."""

    head: Head | None
    sightings: tuple[Sighting | None, ...]  # one for each camera
    coverage: float
    advice: str  # empty when all is well


class Tracker:
    def __init__(self) -> None:
        self._poses: dict[int, Floats] = {}
        self._weights: Floats | None = None
        self._thorough_s: dict[int, float] = {}

    def update(self, moment: Moment) -> Glimpse:
        followed = {at: found for at, frame in enumerate(moment) if (found := self._follow(at, frame))}
        if not followed:
            self._poses, self._weights = {}, None
            return Glimpse(None, (None,) * len(moment), 0.0, "No face is in view. Sit about 0.7 m from the cameras.")
        surfaces, poses = zip(*followed.values(), strict=True)
        fit = Fit.starting(poses)
        if self._weights is None:
            fit = refine(surfaces, fit, (14.0, 8.0, 5.0))
        else:
            fit = refine(surfaces, Fit(fit.poses, self._weights), (6.0,))
        self._poses, self._weights = dict(zip(followed, fit.poses, strict=True)), fit.weights
        vertices_mm, mesh = moulded(surfaces, fit.poses, fit.vertices_mm, [BROAD]), template()
        projections = [
            project_view(surface, pose, vertices_mm, _preview_pixels(surface.frame), TEXELS, TEXELS // 4)
            for surface, pose in zip(surfaces, fit.poses, strict=True)
        ]
        texture, seen = mixed_quickly(projections, UNSEEN_RGB)
        landmarks_mm = head_model().landmarker.anchors.on(vertices_mm)
        head = Head(vertices_mm, mesh.triangles, mesh.corner_uv, texture, seen, vertices_mm, landmarks_mm)
        sightings = tuple(_sighting(self._poses[at]) if at in followed else None for at in range(len(moment)))
        coverage, missing_mm = measured_share(surfaces, fit.poses, vertices_mm)
        return Glimpse(head, sightings, coverage, advise(moment, sightings, coverage, missing_mm))

    def _follow(self, at: int, frame: Frame) -> tuple[Surface, Floats] | None:
        if (pose := self._poses.get(at)) is not None:
            surface = surface_around(frame, moved(HEAD_CENTRE_MM, pose), PIXEL_MM)
            if (find := follow_head(surface, pose)).fit > LEAST_FIT:
                # The mean face fits less closely than the person's own, so it only takes up a large movement.
                jumped = np.linalg.norm(find.centre_mm - moved(HEAD_CENTRE_MM, pose)) > 8
                return surface, find.pose if jumped else pose
        if thorough := time.monotonic() - self._thorough_s.get(at, 0) > THOROUGH_EVERY_S:
            self._thorough_s[at] = time.monotonic()
        try:
            find = locate_head(frame, thorough)
        except NoHead:
            return None
        return surface_around(frame, find.centre_mm, PIXEL_MM), find.pose


class LiveFusion:
    """Tracks the rig's newest moment on a thread of its own, and skips those that it has no time for."""

    def __init__(self, rig: Rig) -> None:
        self.glimpse: Glimpse | None = None
        self.paused = False
        self._updates_s: deque[float] = deque(maxlen=RATE_WINDOW // 2)
        self._rig, self._stop = rig, Event()
        self._thread = Thread(target=self._run, name="lineament-live-fusion")
        self._thread.start()

    @property
    def rate_hz(self) -> float:
        return rate_hz(self._updates_s)

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        tracker, last, due_s = Tracker(), None, 0.0
        while not self._stop.wait(max(due_s - time.monotonic(), 0)):
            moment = None if self.paused else self._rig.next_moment(last, 0.1)
            due_s = time.monotonic() + 1 / MOST_RATE_HZ
            if moment:
                last = moment
                try:
                    self.glimpse = tracker.update(moment)
                except Exception as error:  # the next frame may be sound
                    self.glimpse = Glimpse(None, (None,) * len(moment), 0.0, message_of(error, "The live view"))
                self._updates_s.append(time.monotonic())


def advise(moment: Moment, sightings: tuple[Sighting | None, ...], coverage: float, missing_mm: Floats) -> str:
    """The one thing to do next. Left and right are the person's own."""
    for frame, sighting in zip(moment, sightings, strict=True):
        name = frame.sensor.serial
        if sighting is None:
            return f"{name} sees no face, or more than one. Aim it at the head."
        nearest_mm, farthest_mm = KINECT_RANGE_MM if frame.sensor.factory_calibration else OTHER_RANGE_MM
        if not nearest_mm <= sighting.distance_mm <= farthest_mm:
            way = "away from" if sighting.distance_mm < nearest_mm else "closer to"
            return f"Move {way} {name}: it works best from {nearest_mm / 1000:g} to {farthest_mm / 1000:g} m."
    if coverage >= GOOD_COVERAGE:
        return ""
    if abs(missing_mm[0]) > 15:
        hidden, way = ("left", "right") if missing_mm[0] > 0 else ("right", "left")
        return f"The {hidden} side of the face is not seen. Turn the head to the {way}, or add a camera there."
    if min(abs(sighting.yaw_deg) for sighting in sightings if sighting) > FRONT_DEG:
        return "The front of the face is not seen. Bring the cameras closer together, or add one in front."
    if len(moment) == 1:
        return "One camera sees little of the cheeks. Add one on each side."
    return "Part of the face is not seen. Raise the chin, and clear away hair and glasses."


def _sighting(pose: Floats) -> Sighting:
    return Sighting(moved(HEAD_CENTRE_MM, pose), float(np.linalg.norm(pose[:3, 3])), angles_of(pose).yaw_deg)


def _preview_pixels(frame: Frame) -> np.ndarray:
    return frame.pixels(2 if frame.sensor.colour.width > 1500 else 1)
