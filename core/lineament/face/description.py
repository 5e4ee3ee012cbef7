"""Gives a face that was found its landmarks, pose and quality."""

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.aligner import Sighting
from lineament.face.candidates import Candidate
from lineament.face.crop import transformed
from lineament.face.face import Face
from lineament.face.landmarker import PASSES, place_landmarks, pose_from
from lineament.face.posing import FAR_MM, camera_for, mean_landmarks_mm
from lineament.face.quality import measure_quality
from lineament.head.landmarks import five_points_of

MOST_GAP_PX = {40.0: 6.0, 75.0: 10.0}  # by turn; in the aligned crop, where the eyes are 35 px apart
MOST_ROLL_GAP_RAD, MOST_YAW_GAP_DEG = 0.5, 45.0
# The middle of the eyes, the nose's tip and the middle of the mouth: the two networks part over hidden points.
MIDLINE = np.array([[0.5, 0.5, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0.5, 0.5]])


def describe_face(pixels: Rgb, candidate: Candidate, passes: int = PASSES) -> Face:
    """By the landmarker where it agrees with the aligner. Elsewhere the mean head stands on the aligner's points."""
    proposal, place, sighting = candidate.proposal, candidate.place, candidate.sighting
    same_roll = np.cos(proposal.roll_rad - place.roll_rad) > np.cos(MOST_ROLL_GAP_RAD)
    points, _ = place_landmarks(pixels, proposal if same_roll else place, passes)
    if not _agree(points, sighting):
        points = _mean_landmarks(sighting)
    return Face(points[:, :2], pose_from(points), measure_quality(pixels, points), proposal.score)


def _agree(landmarks: Floats, sighting: Sighting) -> bool:
    theirs_px, ours_px = (
        transformed(MIDLINE @ points_px, sighting.to_crop)
        for points_px in (five_points_of(landmarks[:, :2]), sighting.points_px)
    )
    most_px = np.interp(abs(sighting.yaw_deg), list(MOST_GAP_PX), list(MOST_GAP_PX.values()))
    near = np.linalg.norm(theirs_px - ours_px, axis=1).mean() < most_px
    return bool(near and abs(pose_from(landmarks).yaw_deg - sighting.yaw_deg) < MOST_YAW_GAP_DEG)


def _mean_landmarks(sighting: Sighting) -> Floats:
    """As the landmarker gives them: x, y and depth in pixels."""
    camera = camera_for(sighting.points_px, sighting.yaw_deg, sighting.pitch_deg)
    return (camera.project(mean_landmarks_mm()) - [0, 0, FAR_MM]) * [1, 1, camera.px_per_mm]
