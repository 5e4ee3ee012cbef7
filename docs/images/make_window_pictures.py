"""Remakes the pictures of the window, from the sample case of an invented person.

xvfb-run -a -s "-screen 0 1600x1000x24" python docs/images/make_window_pictures.py
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from lineament.case.worksheet import Mark, Observation
from lineament_app.sample import sample_path
from lineament_app.window import Window

NOSE = [168, 2, 129, 358]  # landmarks


def settle(window: Window) -> None:
    loop = QEventLoop()
    while True:
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        if not window.bench.jobs.running:
            return


def fill_in_worksheet(window: Window) -> None:
    session = window.bench.open_session
    marks = []
    for label in "R1", "P1":
        nose_px = session.face(label).landmarks_px[NOSE]
        marks.append(Mark(label, (*nose_px.min(0).tolist(), *nose_px.max(0).tolist())))
    observations = {name: Observation("similar") for name in ("Face/head outline", "Hair", "Forehead", "Eyebrows")}
    observations["Skin"] = Observation("not visible")
    observations["Nose"] = Observation("similar", "A straight bridge and a rounded tip in both.", tuple(marks))
    window.bench.record_findings(replace(session.findings(), fitness="limited", observations=observations))
    window.show_page("Examination")
    window.page.worksheet.go_to(1)
    window.page.worksheet.names["Nose"].click()


def take_pictures(folder: Path) -> None:
    window = Window()
    window.resize(1366, 768)
    window.show()
    window.bench.open_sample(sample_path(folder))

    def take(title: str, name: str) -> None:
        window.show_page(title)
        settle(window)
        window.activity.set_idle_text("Saved as you work in Sample.lineament")  # not the temporary folder
        window.grab().save(str(Path(__file__).with_name(name)), quality=0)

    settle(window)
    take("Evidence", "window-evidence.png")
    window.show_page("Reconstructions")
    settle(window)
    window.page.match.click()
    take("Reconstructions", "window.png")
    fill_in_worksheet(window)
    for title in "Examination", "Scores", "Report", "Validation":
        take(title, f"window-{title.lower()}.png")
    window.close()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LINEAMENT_CONFIG"] = scratch
        take_pictures(Path(scratch))
