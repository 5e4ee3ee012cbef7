"""How soon the window is up, and the longest stall of its event loop in each step of each job in tests/journeys.

    xvfb-run -a -s "-screen 0 1600x1000x24" python tests/benchmarks/window.py [JOURNEY...] [--explain]

Each job runs in a new process, so it loads every library itself. tests/journeys/stalls.py defines the two figures.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))
import journeys

LIMIT_MS = 100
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


def time_journey(name, folder, explain):
    from journeys.stalls import Stalls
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
            command = [sys.executable, __file__, name, "--prepared", scratch, *["--explain"] * arguments.explain]
            if status := subprocess.run(command).returncode:
                print(f"  FAILED with status {status}")
