"""Remakes the manual's pictures of the window by doing the jobs in tests/journeys. Their people are invented.

xvfb-run -a -s "-screen 0 1600x1000x24" python docs/images/make_window_pictures.py [JOURNEY...] [--every-step FOLDER]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QWidget

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
import journeys
from journeys.user import User, newcomer


def picture_of(window: QWidget, scratch: Path) -> Image.Image:
    """With any open dialog over it, and with the scratch folder called "~"."""
    for text in *window.findChildren(QLabel), *window.findChildren(QLineEdit):
        if str(scratch) in text.text():
            text.setText(text.text().replace(str(scratch), "~"))
    picture = window.grab()
    with QPainter(picture) as painter:
        for dialog in filter(QDialog.isVisible, window.findChildren(QDialog)):
            painter.fillRect(window.rect(), QColor(0, 0, 0, 90))
            painter.drawPixmap(window.rect().center() - QPoint(dialog.width(), dialog.height()) / 2, dialog.grab())
    return ImageQt.fromqpixmap(picture).convert("RGB")


def take_pictures(name: str, user: User, scratch: Path, every_step: Path | None) -> None:
    journeys.prepare(name, scratch)
    for number, step in enumerate(journeys.steps(name, user, scratch), 1):
        user.pause(200)
        if every_step:
            every_step.mkdir(parents=True, exist_ok=True)
            picture_of(user.window, scratch).save(every_step / f"{name}-{number:02}.png")
            print(f"{name}-{number:02}.png  {step.name}", flush=True)
        elif step.picture:
            picture_of(user.window, scratch).save(Path(__file__).with_name(f"{step.picture}.webp"), quality=90)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=journeys.NAMES)
    parser.add_argument("--every-step", type=Path, help="write a PNG of each step here, and leave the manual's alone")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as scratch, newcomer(Path(scratch)) as user:
            user.window.set_dark(arguments.dark)
            user.wait()
            take_pictures(name, user, Path(scratch), arguments.every_step)
