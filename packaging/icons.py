"""Writes the window's icon into a folder, as SVG for Linux and as ICO for Windows."""

import shutil
import sys
from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from lineament_resources import RESOURCES

ICON = RESOURCES / "theme" / "icons" / "lineament.svg"
LARGEST_PX = 256


def write_icons(folder: Path) -> None:
    shutil.copy(ICON, folder)
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(LARGEST_PX, LARGEST_PX))
    ImageQt.fromqimage(reader.read()).save(folder / "lineament.ico")


if __name__ == "__main__":
    write_icons(Path(sys.argv[1]))
