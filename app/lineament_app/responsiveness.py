"""Keeps the workers from holding up the window's thread, with which they share Python's lock and its collector."""

import ctypes
import gc
import os
import sys
import time
from importlib.machinery import PathFinder
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

# Qt gives up Python's lock at many calls. At the usual 5 ms a turn, a busy worker would hold each of them up.
SWITCH_INTERVAL_S = 0.0002
COLLECTION_INTERVAL_MS, LONG_COLLECTION_S = 150, 0.015
TORCH_LIBRARIES = {"libtorch_global_deps.so": ctypes.RTLD_GLOBAL, "libtorch.so": ctypes.RTLD_LOCAL}


class Responsiveness(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        sys.meta_path.insert(0, _TorchLoader)
        # A collection that began on a worker would destroy Qt objects there, so only this thread collects.
        gc.disable()
        gc.freeze()
        self._collector = QTimer(self, interval=COLLECTION_INTERVAL_MS)
        self._collector.timeout.connect(_collect_garbage)
        self._collector.start()

    def close(self) -> None:
        if self._collector.isActive():
            self._collector.stop()
            sys.meta_path.remove(_TorchLoader)
            gc.unfreeze()
            gc.enable()


def _collect_garbage() -> None:
    """A pass over all that the libraries define would be felt, so what outlives a long pass is left out of the next."""
    if gc.get_count()[0] > gc.get_threshold()[0]:
        started_s = time.thread_time()
        gc.collect()
        if time.thread_time() - started_s > LONG_COLLECTION_S:
            gc.freeze()


class _TorchLoader:
    """On Linux an import keeps the lock while its libraries load, which for torch takes 0.2 s, or seconds from a cold
    disk. A foreign call gives the lock up, so this loads them by one, and leaves the import itself to the usual finder.
    """

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "torch" and sys.platform == "linux" and (spec := PathFinder.find_spec(name)) and spec.origin:
            for library, mode in TORCH_LIBRARIES.items():
                ctypes.CDLL(None).dlopen(os.fsencode(Path(spec.origin).parent / "lib" / library), mode | os.RTLD_NOW)
