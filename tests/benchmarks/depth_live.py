"""The Capture page on a virtual rig of three cameras: the rates that reach the screen, and memory over time.

xvfb-run -s "-screen 0 1600x1000x24" python tests/benchmarks/depth_live.py [--minutes 10]
"""

import argparse
import os
import tempfile
import time

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from lineament_app.pages.capture.dialogs import VirtualRigDialog
from lineament_app.window import Window


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def counts(page, processes):
    shown = [card.pictures.shown for card in page.cameras.cards]
    cpu_s = sum(sum(process.cpu_times()[:2]) for process in processes)
    return np.array([time.monotonic(), page.stage.drawn, np.mean(shown), cpu_s])


def measure(window, minutes):
    window.show_page("Capture")
    page = window.page
    page.virtual.click()
    window.findChild(VirtualRigDialog).action_button.click()
    while page.stage.drawn < 30:
        wait(0.5)
    processes = [psutil.Process(), *psutil.Process().children()]
    for _ in range(10):
        before = counts(page, processes)
        wait(6 * minutes)
        seconds, heads, previews, cpu_s = counts(page, processes) - before
        memory_mb = sum(process.memory_info().rss for process in processes) / 2**20
        print(
            f"heads {heads / seconds:.1f}/s, previews {previews / seconds:.1f}/s, cores used {cpu_s / seconds:.2f}, "
            f"load {os.getloadavg()[0]:.1f}, memory {memory_mb:.0f} MB",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as settings:
        os.environ["LINEAMENT_CONFIG"] = settings
        _application, window = QApplication([]), Window()
        window.resize(1366, 720)
        window.show()
        try:
            measure(window, minutes)
        finally:
            window.close()


if __name__ == "__main__":
    main()
