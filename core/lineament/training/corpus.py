"""Reads the train people of the public data sets that the built-in networks learn from."""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import least_squares

from lineament.base.arrays import Floats, Rgb
from lineament.base.pose import Pose
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.alignment import CANVAS_PX
from lineament.face.detector import distinct, whole_image_proposals
from lineament.face.landmarker import place_landmarks, pose_from
from lineament.face.posing import mean_landmarks_mm
from lineament.head.camera import rotation_of
from lineament.head.landmarks import five_points_of
from lineament.models.tflite import run_tflite
from lineament.progress import Progress
from lineament.training.canvas import Canvas

SEGMENTER_PX = 256
SURE_PRESENCE, SURE_YAW_DEG = 0.9, 48.0  # beyond these the landmarker's points are a guess
# CFP's points on the near side of a profile, from 0, with the landmark that matches each on the image's left side.
CFP_LANDMARKS = {0: 127, 8: 152, 9: 70, 10: 105, 11: 107, 12: 33, 15: 133, 18: 168, 21: 4, 22: 2, 25: 61, 26: 0, 28: 17}
CFP_EYE, CFP_NOSE_TIP, CFP_MOUTH_CORNER = slice(12, 18), 21, 25
CFP_YAW_DEG, CFP_PULL_MM_PER_DEG = 82.0, 0.8  # one side's points leave the turn open, so it is drawn toward a profile


@dataclass(frozen=True, eq=False)
class Entry:
    """One training photograph."""

    path: Path
    person: str
    profile_points_px: Floats | None = None  # CFP's 30, by its authors


def list_corpus(data: Path) -> list[Entry]:
    """`data` holds any of `lfw-train/`, `fairface/`, `cfp/` and `london/`."""
    entries = [Entry(path, f"lfw/{path.parent.name}") for path in sorted(data.glob("lfw-train/*/*.*"))]
    entries += [
        Entry(data / "fairface" / row["path"], f"fairface/{row['path']}")
        for row in _train_rows(data / "fairface" / "labels.csv")
    ]
    cfp_people = {row["subject"] for row in _train_rows(data / "cfp" / "subjects.csv")}
    for row in rows_of(data / "cfp" / "points.csv"):
        path = data / "cfp" / row.pop("path")
        if path.parent.name in cfp_people:
            points_px = np.array(list(row.values()), float).reshape(-1, 2) if "profile" in path.name else None
            entries.append(Entry(path, f"cfp/{path.parent.name}", points_px))
    for row in _train_rows(data / "london" / "subjects.csv"):
        views = sorted(data.glob(f"london/*/{row['subject']}.jpg"))
        entries += [Entry(path, f"london/{row['subject']}") for path in views]
    if not entries:
        raise LineamentError(f"{data}: holds none of lfw-train, fairface, cfp and london.")
    return entries


def canvas_of(entry: Entry, _: Progress) -> Canvas | None:
    """None where the picture shows no face. But for CFP's profiles, the points are model-labelled."""
    pixels = read_photograph(entry.path).pixels
    if entry.profile_points_px is not None:
        return Canvas.of(with_person(pixels, entry.profile_points_px), *_from_profile_points(entry.profile_points_px))
    if not (proposals := distinct(whole_image_proposals(pixels))):
        return None
    centre_px = np.array(pixels.shape[1::-1]) / 2
    proposal = max(proposals, key=lambda each: each.score * each.side_px - np.abs(each.centre_px - centre_px).sum() / 2)
    landmarks, presence = place_landmarks(pixels, proposal)
    pose = pose_from(landmarks)
    sure = presence > SURE_PRESENCE and abs(pose.yaw_deg) < SURE_YAW_DEG
    return Canvas.of(with_person(pixels, landmarks[:, :2]), five_points_of(landmarks[:, :2]), pose, sure)


def with_person(pixels: Rgb, on_face_px: Floats) -> Rgb:
    """Adds the segmenter's mask as a fourth channel. It needs a margin around a tight crop."""
    margin_px = CANVAS_PX // 4
    inner_px = SEGMENTER_PX - 2 * margin_px
    shrunk = cv2.resize(pixels, (inner_px, inner_px), interpolation=cv2.INTER_AREA)
    padded = np.pad(shrunk, [(margin_px, margin_px)] * 2 + [(0, 0)], "edge")
    mask = run_tflite("segmenter", padded * np.float32(1 / 255))[0][margin_px:-margin_px, margin_px:-margin_px]
    person = (cv2.resize(mask, pixels.shape[1::-1]) * 255).astype(np.uint8)
    outline_px = cv2.convexHull((0.93 * on_face_px + 0.07 * on_face_px.mean(0)).astype(np.int32))
    return np.dstack([pixels, cv2.fillConvexPoly(person, outline_px, (255,))])


def _from_profile_points(points_px: Floats) -> tuple[Floats, Pose]:
    """The five points and the pose. The hidden eye and mouth corner are placed by the mean head, fitted to the rest."""
    facing = np.sign(points_px[CFP_NOSE_TIP, 0] - points_px[0, 0])
    model_mm = mean_landmarks_mm() * [facing, 1, 1]
    seen_px, seen_mm = points_px[list(CFP_LANDMARKS)], model_mm[list(CFP_LANDMARKS.values())]

    def project(values: Floats, points_mm: Floats) -> Floats:
        return (points_mm @ rotation_of(Pose(*values[:3])).T)[:, :2] * [values[3], -values[3]] + values[4:]

    def misfits_mm(values: Floats) -> Floats:
        doubt_mm = CFP_PULL_MM_PER_DEG * (values[0] - facing * CFP_YAW_DEG)
        return np.r_[(project(values, seen_mm) - seen_px).ravel() / values[3], doubt_mm]

    start = np.r_[facing * CFP_YAW_DEG, 0, 0, np.ptp(seen_px[:, 1]) / np.ptp(seen_mm[:, 1]), seen_px.mean(0)]
    fit = least_squares(misfits_mm, start, x_scale="jac").x
    fitted_px = project(fit, five_points_of(model_mm))
    eye_px, mouth_px = points_px[CFP_EYE].mean(0), points_px[CFP_MOUTH_CORNER]
    shifts_px = np.array([eye_px - fitted_px[0]] * 2 + [np.zeros(2)] + [mouth_px - fitted_px[3]] * 2)
    shifts_px[2] = points_px[CFP_NOSE_TIP] - project(fit, model_mm[[CFP_LANDMARKS[CFP_NOSE_TIP]]])[0]
    five_px = fitted_px + shifts_px
    return five_px if facing > 0 else five_px[[1, 0, 2, 4, 3]], Pose(*fit[:3].tolist())


def _train_rows(path: Path) -> list[dict[str, str]]:
    return [row for row in rows_of(path) if row["split"] == "train"]


def rows_of(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
