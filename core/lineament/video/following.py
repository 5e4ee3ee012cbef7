"""Follows one face from frame to frame, and lets go at the least doubt that it is still the same one."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.evidence.photograph import Photograph
from lineament.face.candidates import examine
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.description import describe_face
from lineament.face.detector import Proposal, proposal_near
from lineament.face.face import Face, Portrait
from lineament.video.tracks import Look, frame_quality

PATCH_PX, PATCH_SIDES = 24, 1.25  # what is matched: the face and a little of its surroundings
REACH_PX = 10  # of the patch's, around where the face should be
# A cut, or someone passing in front, shows as a mismatch far above the usual for this face.
USUAL_MISMATCH, MISMATCH_JUMP, MISMATCH_RANGE = 0.02, 4.0, (0.04, 0.3)
LOOK_PERIOD_S, LATER_LOOK_PERIOD_S, EARLY_LOOKS = 0.19, 0.39, 8
LEAST_LOG_ODDS = 2.0  # a face that is expected needs less evidence than a new one
MOST_MISSES = 2  # looks in a row that find no face
THUMBNAIL_PX, THUMBNAIL_SIDES = 112, 1.7


@dataclass(eq=False)
class Stretch:
    """An unbroken run of frames."""

    boxes_px: dict[int, tuple[float, float, float]] = field(default_factory=dict)  # by frame: x, y and side
    looks: list[Look] = field(default_factory=list)
    best: Portrait | None = None  # the best look, cut out as a thumbnail
    best_quality: float = -1.0

    def add_look(self, frame: int, pixels: Rgb, proposal: Proposal, face: Face) -> None:
        box = (*proposal.centre_px.tolist(), proposal.side_px, proposal.roll_rad, proposal.score)
        look = Look(frame, frame_quality(face), face.quality.frontal_eye_distance_px, face.pose.yaw_deg, box)  # type: ignore[arg-type]
        self.looks.append(look)
        if look.quality > self.best_quality:
            cut = thumbnail_transform(look)
            moved = replace(face, landmarks_px=transformed(face.landmarks_px, cut))
            self.best = Portrait(Photograph("", warp(pixels, cut, THUMBNAIL_PX)), moved)
            self.best_quality = look.quality


class Follower:
    """Time may run either way."""

    def __init__(self, stretch: Stretch, proposal: Proposal, pixels: Rgb, time_s: float) -> None:
        self.stretch, self.place = stretch, proposal
        self._patch = _grey_patch(pixels, proposal, 0)
        self._time_s = self._looked_s = time_s
        self._speed_px_s: Floats = np.zeros(2)
        self._mismatch, self._misses = USUAL_MISMATCH, 0
        self._unconfirmed: list[int] = []  # the frames since the face was last detected

    def follow(self, frame: int, pixels: Rgb, time_s: float) -> bool:
        """False once the face is lost."""
        step_s, self._time_s = max(abs(time_s - self._time_s), 1e-3), time_s
        expected = replace(self.place, centre_px=self.place.centre_px + self._speed_px_s * min(step_s, 0.5))
        shift_px, mismatch = _best_match(_grey_patch(pixels, expected, REACH_PX), self._patch)
        centre_px = expected.centre_px + shift_px * expected.side_px * PATCH_SIDES / PATCH_PX
        inside = (centre_px >= 0).all() and (centre_px < pixels.shape[1::-1]).all()
        if not inside or mismatch > np.clip(MISMATCH_JUMP * self._mismatch, *MISMATCH_RANGE):
            return False
        self._mismatch += 0.3 * (mismatch - self._mismatch)
        self._speed_px_s += 0.5 * ((centre_px - self.place.centre_px) / step_s - self._speed_px_s)
        self.place = replace(self.place, centre_px=centre_px)
        self._unconfirmed.append(frame)
        period_s = LOOK_PERIOD_S if len(self.stretch.looks) < EARLY_LOOKS else LATER_LOOK_PERIOD_S
        if abs(time_s - self._looked_s) >= period_s:
            self._looked_s = time_s
            self._look(frame, pixels)
        self._patch = _grey_patch(pixels, self.place, 0)
        self.stretch.boxes_px[frame] = (*self.place.centre_px.tolist(), self.place.side_px)  # type: ignore[assignment]
        return self._misses < MOST_MISSES

    def let_go(self) -> None:
        """What was followed since the last detection is kept only if no look has failed since."""
        for frame in self._unconfirmed if self._misses else ():
            self.stretch.boxes_px.pop(frame, None)

    def _look(self, frame: int, pixels: Rgb) -> None:
        found = proposal_near(pixels, self.place)
        if found and (candidate := examine(pixels, found)).log_odds > LEAST_LOG_ODDS:
            face = describe_face(pixels, candidate, passes=1)  # enough to judge its quality
            self.stretch.add_look(frame, pixels, found, face)
            self.place, self._misses, self._unconfirmed = found, 0, []
        else:
            self._misses += 1


def thumbnail_transform(look: Look) -> Floats:
    return square_transform(np.array(look.box[:2]), look.box[2] * THUMBNAIL_SIDES, 0.0, THUMBNAIL_PX)


def _grey_patch(pixels: Rgb, place: Proposal, margin_px: int) -> Rgb:
    size_px = PATCH_PX + 2 * margin_px
    transform = square_transform(place.centre_px, place.side_px * PATCH_SIDES * size_px / PATCH_PX, 0.0, size_px)
    return cv2.GaussianBlur(cv2.cvtColor(warp(pixels, transform, size_px), cv2.COLOR_RGB2GRAY), (3, 3), 0.6)


def _best_match(area: Rgb, patch: Rgb) -> tuple[Floats, float]:
    """The patch's shift from the middle of the area, to a fraction of a pixel, and 1 less their correlation."""
    likeness = np.pad(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED), 1, "reflect")
    _, best, _, (x, y) = cv2.minMaxLoc(likeness[1:-1, 1:-1])
    before, after = likeness[[y + 1, y], [x, x + 1]], likeness[[y + 1, y + 2], [x + 2, x + 1]]
    fraction = (after - before) / (2 * (2 * best - before - after) + 1e-6)
    return np.array([x, y]) - REACH_PX + fraction.astype(float), 1 - best
