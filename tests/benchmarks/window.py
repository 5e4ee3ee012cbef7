"""How soon the window is up, and the longest stall of its event loop in each step of the sample case.

xvfb-run -a python tests/benchmarks/window.py
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

START = """
from PySide6.QtCore import QTimer
from lineament_app import cli, window
def paint(self, event):
    print(flush=True)
    QTimer.singleShot(0, self.close)
window.Window.paintEvent = paint
cli.main([])
"""


def seconds_to_first_line(code):
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        elapsed = time.perf_counter() - started
        child.communicate()
    return elapsed


def time_starts():
    runs = [(seconds_to_first_line(START), seconds_to_first_line("import torch; print(flush=True)")) for _ in range(5)]
    window_s, torch_s = map(median, zip(*runs, strict=True))
    print(f"First paint after {window_s:.2f} s; `import torch` takes {torch_s:.2f} s (medians of 5)")


def time_stalls(folder):
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from lineament_app.sample import sample_path
    from lineament_app.window import Window

    application, window = QApplication([]), Window()
    window.resize(1366, 730)
    window.show()
    application.processEvents()

    def step(name, action):
        loop, clock, ticks = QEventLoop(), QTimer(interval=5), [time.perf_counter()]

        def tick():
            ticks.append(time.perf_counter())
            if len(ticks) > 20 and not window.bench.jobs.running:
                loop.quit()

        clock.timeout.connect(tick)
        clock.start()
        action()
        loop.exec()
        stall_ms = 1000 * max(after - before for before, after in pairwise(ticks))
        print(f"{name:<28}{ticks[-1] - ticks[0]:6.1f} s, longest stall {stall_ms:4.0f} ms  {window.banner.text}")

    step("Make and compare the sample", lambda: window.bench.open_sample(sample_path(folder)))
    step("Compare again", window.bench.compare)
    step("Reconstructions", lambda: window.show_page("Reconstructions"))
    step("Turn to the probe's view", window.page.match.click)
    for title in "Examination", "Scores", "Report", "Audit log", "Validation":
        step(title, lambda title=title: window.show_page(title))
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LINEAMENT_CONFIG"] = scratch
        time_starts()
        time_stalls(Path(scratch))
