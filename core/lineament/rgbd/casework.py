"""Puts a capture into a case."""

import numpy as np

from lineament.case.case import Case
from lineament.case.contents import Exhibit
from lineament.face.finder import find_subjects
from lineament.rgbd.capture import Capture
from lineament.rgbd.frames import moved

SAME_FACE_MM = 90.0


def file_capture(case: Case, capture: Capture, *, source: str = "", handler: str = "") -> Exhibit:
    """As a new reference. The face in its photograph is chosen too, if it is found where the head was measured."""
    exhibit = case.add_capture(capture, source=source, handler=handler)
    sensor, faces = capture.frames[0].sensor, find_subjects(case.photograph(exhibit.label).pixels)
    middle_mm = moved(capture.head.landmarks_mm.mean(axis=0), sensor.to_colour @ capture.poses[0])
    [(*middle_px, depth_mm)] = sensor.colour.project(middle_mm)
    misses_mm = [np.linalg.norm(face.landmarks_px.mean(0) - middle_px) * depth_mm / sensor.colour.fx for face in faces]
    if faces and min(misses_mm) < SAME_FACE_MM:
        nearest = int(np.argmin(misses_mm))
        case.choose_face(exhibit.label, faces[nearest], nearest + 1, len(faces))
    return exhibit
