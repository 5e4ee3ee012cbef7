"""Starts the window."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import TracebackType

from lineament.errors import LineamentError
from lineament_app.messages import describe

NO_DISPLAY = "there is no display to open the window on. 'lineament --help' lists the commands that need none."


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def display_fault() -> str | None:
    """Why no window can open here, if so. Qt aborts a process that it cannot serve, so a child finds out."""
    if not has_display():
        return NO_DISPLAY
    trial = "from PySide6.QtGui import QGuiApplication; QGuiApplication([])"
    if sys.platform == "linux" and subprocess.run([sys.executable, "-P", "-c", trial], capture_output=True).returncode:
        return "the window cannot open on this display. 'lineament doctor' says what is missing."
    return None


def show_window(case: Path | None = None, *, sample: bool = False) -> int:
    """With `sample`, the sample is made at `case` if it is not there yet."""
    with ThreadPoolExecutor(1) as meanwhile:
        trial = meanwhile.submit(display_fault)
        from lineament.case.case import Case

        if case and case.exists():
            Case.open(case).close()  # a file that is refused is refused here, with a status
    if fault := trial.result():
        raise LineamentError(fault)

    from PySide6.QtWidgets import QApplication

    from lineament_app.window import Window

    application = QApplication.instance() or QApplication(["lineament"])
    application.setApplicationName("Lineament")
    QApplication.setDesktopFileName("lineament")
    window = Window()

    def show_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.bench.said.emit(describe(error), "error")

    sys.excepthook = show_fault
    if case:
        (window.bench.open_sample if sample else window.bench.open_case)(case)
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: window.bench.jobs.post(window.close))
    window.show()
    return application.exec()
