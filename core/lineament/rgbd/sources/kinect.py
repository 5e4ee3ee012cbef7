"""Azure Kinect devices, through pyk4a. Tested against a fake of it; this has not met a real device."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from threading import Event
from typing import Any

from lineament.errors import LineamentError
from lineament.rgbd.frames import Frame, Sensor
from lineament.rgbd.sources import checks
from lineament.rgbd.sources.factory import kinect_sensor
from lineament.rgbd.sources.feeds import MASTER, STANDALONE, SUBORDINATE, Feed, Source

DEPTH_PX, COLOUR_PX = (640, 576), (1920, 1080)
LASER_OFFSET_US = 160  # from one camera's pulses to the next one's, so that none sees another's light
EXPOSURE_US, WHITE_BALANCE_K = 16_670, 4500  # automatic exposure would pull the cameras out of step
TIMEOUT_MS = 200
MOST_SILENCE_S = 5.0  # the first frame alone takes about a second


def load_pyk4a() -> Any:
    try:
        import pyk4a
    except (ImportError, OSError) as error:
        raise LineamentError(f"{checks.NO_SDK} ({error})") from error
    return pyk4a


def survey() -> dict[str, tuple[int, str]]:
    """By serial, each device's index and its role by the cables: the master first. Indices follow no order."""
    k4a, found = load_pyk4a(), {}
    for index in range(k4a.connected_device_count()):
        device = k4a.PyK4A(device_id=index, thread_safe=False)
        try:
            device.open()
            found[device.serial] = index, device.sync_jack_status
        except k4a.K4AException as error:
            raise LineamentError(f"Kinect {index + 1} cannot be opened. {checks.why_not_opened()}") from error
        finally:
            _release(k4a, device)
    if not found:
        raise LineamentError(checks.NO_DEVICE)
    roles = _roles({serial: jacks for serial, (_, jacks) in found.items()})
    return {serial: (found[serial][0], role) for serial, role in roles.items()}


def open_kinects() -> Source:
    """Starts every connected device. The source's `release` stops them."""
    k4a, places = load_pyk4a(), survey()
    feeds, devices = [], []
    with ExitStack() as undo:
        # The subordinates wait for the master's pulses, so it starts last.
        for rank, (serial, (index, role)) in reversed(list(enumerate(places.items()))):
            delay_us = rank * LASER_OFFSET_US
            devices.append(k4a.PyK4A(_config(k4a, role, delay_us), device_id=index, thread_safe=False))
            undo.callback(_release, k4a, devices[-1])
            sensor = _start(k4a, devices[-1], serial, len(places))
            feeds.append(Feed(sensor, partial(_frames, k4a, devices[-1], sensor, role, delay_us), role))
        return Source("Azure Kinect", tuple(reversed(feeds)), live=True, release=undo.pop_all().close)


def _roles(jacks: dict[str, Sequence[bool]]) -> dict[str, str]:
    if len(jacks) == 1:
        return dict.fromkeys(jacks, STANDALONE)
    if loose := sorted(serial for serial, plugs in jacks.items() if not any(plugs)):
        raise LineamentError(f"Kinect {', '.join(loose)}: no sync cable. {checks.CABLING}")
    masters = sorted(serial for serial, (sync_in, _) in jacks.items() if not sync_in)
    if not masters:
        raise LineamentError(f"Every Kinect has a cable in Sync In, so none can be the master. {checks.CABLING}")
    if len(masters) > 1:
        raise LineamentError(f"Kinect {', '.join(masters)}: each has a cable in Sync Out alone. {checks.CABLING}")
    return {masters[0]: MASTER} | dict.fromkeys(sorted(set(jacks) - set(masters)), SUBORDINATE)


def _config(k4a: Any, role: str, delay_us: int) -> Any:
    """Colour stays as the camera's own JPEG: that is the raw evidence, and it costs nothing to record."""
    return k4a.Config(
        color_resolution=k4a.ColorResolution.RES_1080P,
        color_format=k4a.ImageFormat.COLOR_MJPG,
        depth_mode=k4a.DepthMode.NFOV_UNBINNED,
        camera_fps=k4a.FPS.FPS_30,
        wired_sync_mode=k4a.WiredSyncMode[role.upper()],
        subordinate_delay_off_master_usec=delay_us,
    )


def _start(k4a: Any, device: Any, serial: str, device_count: int) -> Sensor:
    try:
        device.open()
        if device.serial != serial:
            raise LineamentError("A Kinect was plugged in or out while the rig started. Start it again.")
        device.exposure, device.whitebalance = EXPOSURE_US, WHITE_BALANCE_K
        sensor = kinect_sensor(serial, device.calibration_raw.rstrip("\0"), DEPTH_PX, COLOUR_PX)
        device.start()
    except k4a.K4AException as error:
        raise LineamentError(f"Kinect {serial} did not start. {checks.why_not_started(device_count)}") from error
    return sensor


def _frames(k4a: Any, device: Any, sensor: Sensor, role: str, delay_us: int, stop: Event) -> Iterator[Frame]:
    last_s, had_depth = time.monotonic(), False
    try:
        while not stop.is_set():
            with suppress(k4a.K4ATimeoutException):
                capture = device.get_capture(TIMEOUT_MS)
                had_depth = capture.depth is not None
                if had_depth and capture.color is not None:
                    time_us, last_s = capture.color_timestamp_usec - delay_us, time.monotonic()
                    yield Frame(sensor, capture.depth.copy(), capture.color.tobytes(), time_us)
            if time.monotonic() - last_s > MOST_SILENCE_S:
                if had_depth:
                    raise LineamentError(f"Kinect {sensor.serial} gives depth but no colour. {checks.OWN_CONTROLLER}")
                advice = checks.CABLING if role == SUBORDINATE else checks.OWN_CONTROLLER
                raise LineamentError(f"Kinect {sensor.serial} sends no frames. {advice}")
    except k4a.K4AException as error:
        raise LineamentError(f"Kinect {sensor.serial} has stopped. {checks.UNPLUGGED}") from error


def _release(k4a: Any, device: Any) -> None:
    """`stop` also closes, but a start that failed leaves the device open. An unplugged one may refuse both."""
    with suppress(k4a.K4AException):
        if device.is_running:
            device.stop()
    with suppress(k4a.K4AException):
        if device.opened:
            device.is_running = False
            device.close()
