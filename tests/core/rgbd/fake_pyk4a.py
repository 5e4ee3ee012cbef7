"""Stands in for pyk4a 1.5.0, and is as strict as the devices are said to be.

What a device would refuse raises K4AException. What would freeze or spoil a rig fails the test instead.
"""

import threading
import time
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

FPS = IntEnum("FPS", "FPS_5 FPS_15 FPS_30", start=0)
ImageFormat = IntEnum("ImageFormat", "COLOR_MJPG COLOR_NV12 COLOR_YUY2 COLOR_BGRA32", start=0)
DepthMode = IntEnum("DepthMode", "OFF NFOV_2X2BINNED NFOV_UNBINNED WFOV_2X2BINNED WFOV_UNBINNED PASSIVE_IR", start=0)
ColorResolution = IntEnum("ColorResolution", "OFF RES_720P RES_1080P RES_1440P RES_1536P RES_2160P RES_3072P", start=0)
WiredSyncMode = IntEnum("WiredSyncMode", "STANDALONE MASTER SUBORDINATE", start=0)
RATES_HZ = {FPS.FPS_5: 5, FPS.FPS_15: 15, FPS.FPS_30: 30}
QUEUE_FRAMES = 2


class K4AException(Exception):
    pass


class K4ATimeoutException(K4AException):
    pass


@dataclass(eq=False)
class _Device:
    serial: str
    jacks: tuple[bool, bool]  # in, out
    calibration: str
    depth: np.ndarray
    jpeg: bytes
    drops_every: int = 0
    blank_every: int = 0  # captures whose images are None
    plugged: bool = True
    gives_colour: bool = True
    cable_works: bool = True
    permitted: bool = True
    holder: object = None


@dataclass
class _Bench:
    devices: list = field(default_factory=list)
    usb_memory_mb: int = 1000
    first_frame_s: float = 1.0
    started: list = field(default_factory=list)
    misuses: list = field(default_factory=list)


_bench = _Bench()


def _rule(holds, what):
    if not holds:
        _bench.misuses.append(what)


def _refuse_if(fault):
    if fault:
        raise K4AException  # the real ones carry no message either


def connected_device_count():
    return len(_bench.devices)


class Config:
    def __init__(
        self,
        color_resolution=ColorResolution.RES_720P,
        color_format=ImageFormat.COLOR_BGRA32,
        depth_mode=DepthMode.NFOV_UNBINNED,
        camera_fps=FPS.FPS_30,
        synchronized_images_only=True,
        depth_delay_off_color_usec=0,
        wired_sync_mode=WiredSyncMode.STANDALONE,
        subordinate_delay_off_master_usec=0,
        disable_streaming_indicator=False,
    ):
        vars(self).update({name: value for name, value in locals().items() if name != "self"})


class PyK4ACapture:
    def __init__(self, color, depth, time_us):
        self._color, self._depth, self._time_us = color, depth, time_us

    color = property(lambda self: self._color)
    depth = property(lambda self: self._depth)
    color_timestamp_usec = property(lambda self: self._time_us)


class PyK4A:
    __slots__ = "_balance", "_began_s", "_config", "_device", "_exposure", "_id", "_next", "_reader", "is_running"

    def __init__(self, config=None, device_id=0, thread_safe=True):
        _rule(not thread_safe, "thread_safe=True holds the GIL")
        self._config, self._id, self.is_running = config or Config(), device_id, False
        self._device = self._exposure = self._balance = self._reader = None

    @property
    def opened(self):
        return self._device is not None

    def open(self):
        _refuse_if(self.opened or self._id >= len(_bench.devices))
        device = _bench.devices[self._id]
        _refuse_if(device.holder or not device.permitted or not device.plugged)
        self._device, device.holder = device, self

    def close(self):
        self._open_device().holder, self._device = None, None

    def stop(self):
        _rule(self.is_running, "stop() without start()")
        _rule(self._reader in (None, threading.current_thread()) or not self._reader.is_alive(), "stopped while read")
        _refuse_if(not self._open_device().plugged)
        self.close()
        self.is_running = False

    def _open_device(self):
        _refuse_if(not self.opened)
        return self._device

    def _set(self, name, value):
        self._open_device()
        setattr(self, name, value)

    serial = property(lambda self: self._open_device().serial)
    sync_jack_status = property(lambda self: self._open_device().jacks)
    calibration_raw = property(lambda self: self._open_device().calibration)
    exposure = property(lambda self: self._exposure, lambda self, value: self._set("_exposure", value))
    whitebalance = property(lambda self: self._balance, lambda self, value: self._set("_balance", value))

    def start(self):
        if not self.opened:
            self.open()
        config, (sync_in, sync_out) = self._config, self._device.jacks
        mode, delay_us = config.wired_sync_mode, config.subordinate_delay_off_master_usec
        running = [other for other in _bench.started if other.is_running]
        _refuse_if(mode == WiredSyncMode.MASTER and (not sync_out or config.color_resolution == ColorResolution.OFF))
        _refuse_if(mode == WiredSyncMode.SUBORDINATE and not sync_in)
        _refuse_if((delay_us and mode != WiredSyncMode.SUBORDINATE) or delay_us > 1e6 / RATES_HZ[config.camera_fps])
        too_large = config.depth_mode == DepthMode.WFOV_UNBINNED or config.color_resolution == ColorResolution.RES_3072P
        _refuse_if(too_large and config.camera_fps == FPS.FPS_30)
        uncompressed = config.color_format in (ImageFormat.COLOR_NV12, ImageFormat.COLOR_YUY2)
        _refuse_if(uncompressed and config.color_resolution > ColorResolution.RES_720P)
        _refuse_if(running and _bench.usb_memory_mb <= 16)
        _rule(self._exposure is not None, "automatic exposure")
        _rule(config.color_format == ImageFormat.COLOR_MJPG, "this fake holds only JPEG")
        for other in running:
            _rule(other._config.wired_sync_mode != WiredSyncMode.MASTER, "started after the master")
            _rule(abs(other._config.subordinate_delay_off_master_usec - delay_us) >= 160, "the lasers interfere")
        self.is_running, self._next, self._began_s = True, 0, time.monotonic() + _bench.first_frame_s
        _bench.started.append(self)

    def get_capture(self, timeout=-1):
        _rule(isinstance(timeout, int) and timeout > 0, "the timeout must be finite, in whole ms")
        self._reader = self._reader or threading.current_thread()
        _rule(self._reader is threading.current_thread(), "read by two threads")
        device, config = self._open_device(), self._config
        _refuse_if(not (self.is_running and device.plugged))
        clock = self
        if config.wired_sync_mode == WiredSyncMode.SUBORDINATE:  # silent until the master's pulses come
            masters = [each for each in _bench.started if each._config.wired_sync_mode == WiredSyncMode.MASTER]
            clock = masters[-1] if masters and masters[-1].is_running and device.cable_works else None
        period_s, now_s = 1 / RATES_HZ[config.camera_fps], time.monotonic()
        if clock:
            self._next = max(self._next, int((now_s - clock._began_s) / period_s) - QUEUE_FRAMES)
            self._next += bool(device.drops_every) and self._next % device.drops_every == 0
        wait_s = clock._began_s + self._next * period_s - now_s if clock else np.inf
        time.sleep(np.clip(wait_s, 0, timeout / 1000))
        if wait_s > timeout / 1000:
            raise K4ATimeoutException
        number, self._next = self._next, self._next + 1
        if device.blank_every and number % device.blank_every == 0:
            return PyK4ACapture(None, None, 0)
        time_us = 200_000 + round(number * period_s * 1e6) + config.subordinate_delay_off_master_usec
        return PyK4ACapture(
            np.frombuffer(device.jpeg, np.uint8) if device.gives_colour else None, device.depth, time_us
        )
