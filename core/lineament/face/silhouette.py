"""Tells the person from the wall."""

from dataclasses import dataclass

import cv2
import numpy as np

from lineament.base.arrays import Bools, Floats, Rgb
from lineament.face.crop import square_transform, transformed, warp
from lineament.face.face import Portrait
from lineament.head.maps import blurred, fill_in, ramp, resized, sample
from lineament.models.tflite import run_tflite

CROP_PX, MASK_PX, WALL_PX = 512, 256, 64
CROP_FACE_HEIGHTS = 2.3
LAB_WEIGHTS = np.array([0.3, 1, 1], np.float32)  # shadows change lightness far more than hue
SKIN_LANDMARKS = [50, 280, 101, 330, 118, 347, 36, 266, 9, 151, 195, 5, 123, 352, 187, 411]
EDGE_SHARE = 0.36  # of the way from the wall's colour to the skin's
# Each pair is where a weight starts to rise from 0, and where it reaches 1. Distances are in OpenCV's 8-bit Lab.
SKIN_HUE_GAP, SKIN_LIGHTNESS_SHARE = (13, 8), (0.45, 0.62)
CLUTTER_SHARE, WALL_TO_SKIN_GAP = (0.16, 0.08), (5, 9)


@dataclass(frozen=True, eq=False)
class Silhouette:
    """The segmenter's mask is good to several mm. Against a plain wall, colour sharpens its edge to a pixel."""

    to_crop: Floats
    lab: Rgb
    mask: Floats  # these three are coarser than `lab`
    wall_lab: Floats
    plain: Floats  # 1 where the wall is even and unlike skin, near the mask's edge
    skin_lab: Floats
    image_size_px: Floats

    def inside(self, points_px: Floats) -> tuple[Floats, Floats]:
        """How surely each point is on the person, 0.5 at the edge; and 1 where that edge is a sharp one."""
        wall, plain = self._at(self.wall_lab, points_px), self._at(self.plain, points_px)
        unlike_wall = _distance(self._at(self.lab, points_px), wall) / (_distance(self.skin_lab, wall) + 1e-3)
        by_colour = np.minimum(0.5 * unlike_wall / EDGE_SHARE, 1)
        return plain * by_colour + (1 - plain) * self._at(self.mask, points_px), plain

    def skin_likeness(self, points_px: Floats) -> Floats:
        lab = self._at(self.lab, points_px).astype(np.float32)
        hue_gap = np.hypot(lab[..., 1] - self.skin_lab[1], 0.7 * (lab[..., 2] - self.skin_lab[2]))
        return ramp(hue_gap, *SKIN_HUE_GAP) * ramp(lab[..., 0] / (self.skin_lab[0] + 1), *SKIN_LIGHTNESS_SHARE)

    def in_frame(self, points_px: Floats) -> Bools:
        return np.asarray(((points_px >= 0) & (points_px <= self.image_size_px - 1)).all(axis=-1))

    def _at(self, image: np.ndarray, points_px: Floats) -> np.ndarray:
        return sample(image, (transformed(points_px, self.to_crop) + 0.5) * (len(image) / CROP_PX) - 0.5)


def find_silhouette(portrait: Portrait) -> Silhouette:
    """Runs the segmenter around the face, and models the colours of the skin and the wall."""
    pixels, landmarks_px = portrait.photograph.pixels, portrait.face.landmarks_px
    side_px = CROP_FACE_HEIGHTS * float(np.ptp(landmarks_px, axis=0).max())
    to_crop = square_transform(landmarks_px.mean(axis=0), side_px, -np.radians(portrait.face.pose.roll_deg), CROP_PX)
    crop = warp(pixels, to_crop, CROP_PX)
    lab = cv2.cvtColor(crop, cv2.COLOR_RGB2LAB)
    mask = run_tflite("segmenter", resized(crop, MASK_PX) * np.float32(1 / 255))[0][..., 0]
    on_skin_px = transformed(landmarks_px[SKIN_LANDMARKS], to_crop)
    # The landmarks of a profile's far half fall on the wall.
    on_person = sample(cv2.erode(mask, np.ones((7, 7))), on_skin_px * MASK_PX / CROP_PX) > 0.8
    skin_px = on_skin_px[on_person] if on_person.any() else on_skin_px
    skin_lab = np.median(sample(lab, skin_px), axis=0).astype(np.float32)

    coarse_lab, person = resized(lab, WALL_PX).astype(np.float32), (resized(mask, WALL_PX) > 0.5).astype(np.uint8)
    near_person, deep_inside = cv2.dilate(person, np.ones((3, 3))), cv2.erode(person, np.ones((5, 5)))
    on_wall = 1 - near_person.astype(np.float32)
    wall_lab = fill_in(coarse_lab, on_wall)
    clutter = _distance(coarse_lab, fill_in(blurred(wall_lab, 2), on_wall))
    clutter = blurred(clutter * on_wall, 2.5) / (blurred(on_wall, 2.5) + 1e-3)
    contrast = _distance(skin_lab, wall_lab)
    plain = ramp(clutter / (contrast + 1e-3), *CLUTTER_SHARE) * ramp(contrast, *WALL_TO_SKIN_GAP)
    plain *= (1 - deep_inside) * cv2.dilate(near_person, np.ones((3, 3))) * (blurred(on_wall, 2.5) > 0.02)
    return Silhouette(to_crop, lab, mask, wall_lab, plain, skin_lab, np.array(pixels.shape[1::-1]))


def _distance(lab: np.ndarray, other_lab: Floats) -> Floats:
    difference = (lab - other_lab) * LAB_WEIGHTS
    return np.sqrt(np.einsum("...c,...c->...", difference, difference))
