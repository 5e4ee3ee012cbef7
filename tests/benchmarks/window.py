"""How soon the window is up, and the longest stall of its event loop in each step of each job in tests/journeys.

    xvfb-run -a -s "-screen 0 1600x1000x24" python tests/benchmarks/window.py [JOURNEY...] [--explain]

Each job runs in a new process, so it loads every library itself. A stall is the wall-clock gap between two ticks of a
5 ms timer. On a busy machine read the second figure instead: the longest gap, less the time that the window's thread
waited for a core, and no more than the processor time that the whole process used meanwhile.
"""

import argparse
import faulthandler
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))
import journeys

LIMIT_MS, EXPLAIN_MS = 100, 55
START = """
import os, sys
os.environ["LINEAMENT_CONFIG"] = sys.argv[1]
from PySide6.QtCore import QTimer
from lineament_app import cli, window
def paint(self, event):
    QTimer.singleShot(0, lambda: (print(flush=True), self.close()))  # once the children are painted too
window.Window.paintEvent = paint
cli.main([])
"""


def seconds_to_first_line(code, folder):
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code, folder], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()
        elapsed = time.perf_counter() - started
        child.communicate()
    return elapsed


def time_starts(folder):
    runs = [
        [seconds_to_first_line(code, folder) for code in (START, "import torch; print(flush=True)")] for _ in "12345"
    ]
    window_s, torch_s = map(median, zip(*runs, strict=True))
    print(f"The window is painted after {window_s:.2f} s; `import torch` takes {torch_s:.2f} s (medians of 5)")


class Stalls:
    """With `explain`, prints where every thread was during a long one."""

    def __init__(self, explain):
        from PySide6.QtCore import Qt, QTimer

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


def time_journey(name, folder, explain):
    from journeys.user import newcomer

    with newcomer(folder) as user:
        stalls, started, longest_ms = Stalls(explain), time.perf_counter(), []
        for step in journeys.steps(name, user, folder):
            user.pause(100)  # what the step asked to be painted
            wall_ms, own_ms = stalls.take_longest_ms()
            print(
                f"  {step.name:<44}{time.perf_counter() - started:6.1f} s {wall_ms:6.0f} ms {own_ms:6.0f} ms",
                flush=True,
            )
            started = time.perf_counter()
            longest_ms.append(wall_ms)
    print(f"  Longest stall: {max(longest_ms):.0f} ms, {'within' if max(longest_ms) <= LIMIT_MS else 'OVER'} the limit")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--explain", action="store_true", help="print where the threads were during long stalls")
    parser.add_argument("--prepared", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.prepared:
        time_journey(*arguments.names, arguments.prepared, arguments.explain)
        sys.exit()
    if not arguments.names:
        with tempfile.TemporaryDirectory() as scratch:
            time_starts(scratch)
    for name in arguments.names or journeys.NAMES:
        with tempfile.TemporaryDirectory() as scratch:
            journeys.prepare(name, Path(scratch))
            print(f"{name:<46}{'took':>8}{'stall':>10}{'if idle':>10}", flush=True)
            subprocess.run([sys.executable, __file__, name, "--prepared", scratch, *["--explain"] * arguments.explain])
