"""Puts a depth capture into a case."""

import numpy as np

from lineament.base.files import sha256_of
from lineament.case.case import Case
from lineament.case.contents import Exhibit
from lineament.face.finder import find_subjects
from lineament.rgbd.capture import Capture
from lineament.rgbd.frames import moved

SAME_FACE_MM = 90.0  # about half a head's width


def file_capture(case: Case, capture: Capture, *, source: str = "", handler: str = "") -> Exhibit:
    """As a new reference, unless the case holds it already. A face that lies where the head was is chosen."""
    if held := next((each for each in case.exhibits.references() if _is_same(case, each, capture)), None):
        return held
    with case.log.transaction():
        exhibit = case.exhibits.add_capture(capture, source=source, handler=handler)
        sensor, faces = capture.frames[0].sensor, find_subjects(case.exhibits.photograph(exhibit.label).pixels)
        middle_mm = moved(capture.head.landmarks_mm.mean(axis=0), sensor.to_colour @ capture.poses[0])
        [(*middle_px, depth_mm)] = sensor.colour.project(middle_mm)
        mm_per_px = depth_mm / sensor.colour.fx
        misses_mm = [np.linalg.norm(face.landmarks_px.mean(0) - middle_px) * mm_per_px for face in faces]
        if faces and min(misses_mm) < SAME_FACE_MM:
            nearest = int(np.argmin(misses_mm))
            case.faces.choose(exhibit.label, faces[nearest], nearest + 1, len(faces))
    return exhibit


def _is_same(case: Case, exhibit: Exhibit, capture: Capture) -> bool:
    stored = case.exhibits.capture_of(exhibit.label) if exhibit.sha256 == sha256_of(capture.frames[0].colour) else None
    return stored is not None and _readings(stored) == _readings(capture)


def _readings(capture: Capture) -> list[tuple[bytes, bytes]]:
    return [(frame.colour, frame.depth_mm.tobytes()) for frame in capture.frames]
