"""Files that ship with Lineament: the model manifest, trained files, calibration, fonts and theme."""

from pathlib import Path

RESOURCES = Path(__file__).parent
