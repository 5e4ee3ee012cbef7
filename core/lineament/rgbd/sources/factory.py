"""Reads an Azure Kinect's factory calibration, which is normalised to the whole sensor, for the modes in use."""

import json
from typing import Any

import numpy as np

from lineament.errors import LineamentError
from lineament.rgbd.frames import Lens, Sensor, pose_from

Size = tuple[int, int]
# By the size of the image: the size of the binned sensor, and the corner of the crop.
DEPTH_MODES = {
    (320, 288): ((512, 512), (96, 90)),
    (640, 576): ((1024, 1024), (192, 180)),
    (512, 512): ((512, 512), (0, 0)),
    (1024, 1024): ((1024, 1024), (0, 0)),
}
DEPTH_PURPOSE, COLOUR_PURPOSE = "CALIBRATION_CameraPurposeDepth", "CALIBRATION_CameraPurposePhotoVideo"


def kinect_sensor(serial: str, calibration: str, depth_px: Size, colour_px: Size, simulated: bool = False) -> Sensor:
    try:
        cameras = {each["Purpose"]: each for each in json.loads(calibration)["CalibrationInformation"]["Cameras"]}
        depth, colour = cameras[DEPTH_PURPOSE], cameras[COLOUR_PURPOSE]
        binned_height = colour_px[0] * colour["SensorHeight"] / colour["SensorWidth"]
        sensor = Sensor(
            serial,
            _lens(depth, depth_px, *DEPTH_MODES[depth_px]),
            _lens(colour, colour_px, (colour_px[0], binned_height), (0, (binned_height - colour_px[1]) / 2)),
            tuple((_pose(colour) @ np.linalg.inv(_pose(depth))).ravel().tolist()),
            calibration,
            simulated,
        )
        rotation = sensor.to_colour[:3, :3]
        rigid = np.allclose(rotation @ rotation.T, np.eye(3), atol=0.005) and np.linalg.det(rotation) > 0
        if not (
            rigid and np.abs(sensor.to_colour).max() < 1000 and sensor.depth.is_plausible and sensor.colour.is_plausible
        ):
            raise ValueError("its figures are not a camera's")
        return sensor
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError) as error:
        raise LineamentError(f"{serial}: the camera's calibration cannot be read ({error!r}).") from error


def _lens(
    camera: dict[str, Any], size_px: Size, binned_px: tuple[float, float], corner_px: tuple[float, float]
) -> Lens:
    cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, _, _, p2, p1 = map(float, camera["Intrinsics"]["ModelParameters"][:14])
    (width, height), (left, top) = binned_px, corner_px
    centre_px = cx * width - left - 0.5, cy * height - top - 0.5
    return Lens(*size_px, fx * width, fy * height, *centre_px, (k1, k2, p1, p2, k3, k4, k5, k6))


def _pose(camera: dict[str, Any]) -> np.ndarray:
    return pose_from(np.reshape(camera["Rt"]["Rotation"], (3, 3)), 1000 * np.array(camera["Rt"]["Translation"]))
