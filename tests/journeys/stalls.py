"""Times the event loop.

A stall is the wall-clock gap between two ticks of a 5 ms timer. On a busy machine read the second figure instead: the
gap less the time that the window's thread waited for a core, and no more than the processor time that the whole process
used meanwhile.
"""

import faulthandler
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

EXPLAIN_MS = 55


class Stalls:
    """With `explain`, prints where every thread was during a long one. That reads running threads, and may crash."""

    def __init__(self, explain):
        self._stacks = tempfile.TemporaryFile("w+") if explain else None  # noqa: SIM115
        self._waits = Path("/proc/thread-self/schedstat")
        self._waits = self._waits.open("rb", buffering=0) if self._waits.exists() else None
        self._longest_ms, self._last = (0, 0), self._clocks_ms()
        self._clock = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._clock.start()

    def take_longest_ms(self):
        self._tick()
        longest_ms, self._longest_ms = self._longest_ms, (0, 0)
        return longest_ms

    def _clocks_ms(self):
        queued_ns = 0
        if self._waits:
            self._waits.seek(0)
            queued_ns = int(self._waits.read(80).split()[1])
        return 1000 * time.perf_counter(), 1000 * time.process_time(), queued_ns / 1e6

    def _tick(self):
        before, self._last = self._last, self._clocks_ms()
        wall_ms, used_ms, queued_ms = (end - start for start, end in zip(before, self._last, strict=True))
        own_ms = min(wall_ms - queued_ms, used_ms)
        self._longest_ms = max(self._longest_ms[0], wall_ms), max(self._longest_ms[1], own_ms)
        if self._stacks:
            faulthandler.cancel_dump_traceback_later()
            if wall_ms > EXPLAIN_MS:
                self._stacks.seek(0)
                if own_ms > EXPLAIN_MS:
                    print(f"    {own_ms:.0f} ms in:", *_innermost(self._stacks.read()), sep="\n      ")
                self._stacks.seek(0)
                self._stacks.truncate()
            faulthandler.dump_traceback_later(EXPLAIN_MS / 1000, file=self._stacks)


def _innermost(stacks):
    for thread in stacks.split("Thread 0x")[1:]:
        lines = [line.split('"')[1:] for line in thread.splitlines() if '"' in line and "importlib" not in line]
        places = ["/".join(Path(file).parts[-2:]) + place.replace(", line ", ":") for file, place in lines]
        if places and not places[0].endswith(("_worker", " wait")):
            yield " < ".join(places[:5])
