"""Check this computer: the libraries, the models, the display, OpenGL and any Kinect rig."""

import platform
import re
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from lineament.base.version import __version__
from lineament.progress import Progress

Finding = tuple[str, str]  # "ok", "note" or "FAULT", and the details
DEBIAN_LINE = (
    "sudo apt-get install libgl1 libegl1 libfontconfig1 libdbus-1-3 libglib2.0-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)
TRIALS = {  # each runs in a child, since a broken native library can end the process that loads it
    "Computing": "import torch, cv2, numba, ai_edge_litert.interpreter; "
    "print('torch', torch.__version__, 'on', torch.cuda.get_device_name() if torch.cuda.is_available() else 'the CPU')",
    "Evidence": "import av, PIL, pillow_heif; "
    "print('Pillow', PIL.__version__, 'with libheif', pillow_heif.libheif_version(), "
    "'and FFmpeg', av.ffmpeg_version_info)",
    "Reports": "import reportlab, pyhanko.sign, pypdfium2; print('reportlab', reportlab.Version, 'and pyHanko')",
    "Window": "from PySide6 import QtCore, QtWidgets; window = QtWidgets.QApplication([]); "
    "print('Qt', QtCore.qVersion(), 'on', window.platformName())",
    "3D views": "from lineament_app.head_renderer import HeadRenderer; print(HeadRenderer().describe())",
}


def add_arguments(parser: ArgumentParser) -> None:
    """There are none."""


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.rgbd.sources.diagnosis import kinect_findings
    from lineament_app.launch import has_display

    findings = {"Lineament": ("ok", f"{__version__} on Python {platform.python_version()}, {platform.platform()}")}
    findings["Models"] = _models()
    for name in progress.each(list(TRIALS), "Checking"):
        skipped = name in ("Window", "3D views") and not has_display()
        findings[name] = ("note", "not tried: there is no display") if skipped else _attempt(TRIALS[name])
    if missing := _missing_libraries():
        advice = f"the window needs {', '.join(missing)}. On Debian or Ubuntu: {DEBIAN_LINE}"
        findings["System"] = "FAULT" if findings["Window"][0] == "FAULT" else "note", advice
    findings |= kinect_findings(findings["3D views"][1])
    progress.report(1, "")
    for name, (state, details) in findings.items():
        print(f"{name:<11}{state:<7}{details}")
    return int(any(state == "FAULT" for state, _ in findings.values()))


def _models() -> Finding:
    from lineament.models.store import cache_folder, missing_models
    from lineament.recognition.recognisers import recogniser_notice

    if missing := missing_models():
        return "note", f"to be fetched on first use, or now with 'lineament models fetch': {', '.join(missing)}"
    return "ok", f"verified, in {cache_folder()}. {recogniser_notice()}"


def _attempt(code: str) -> Finding:
    command = [sys.executable, "-P", "-X", "utf8", "-c", code]
    child = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if child.returncode == 0:
        return "ok", child.stdout.strip()
    causes = [line for line in child.stderr.splitlines() if re.search("Error|qt.qpa", line)]
    return "FAULT", causes[-1] if causes else f"ended with status {child.returncode}"


def _missing_libraries() -> list[str]:
    """Those that Qt's X11 plug-in is linked to."""
    qt = find_spec("PySide6")
    if not (sys.platform == "linux" and qt and qt.origin and shutil.which("ldd")):
        return []
    plugin = Path(qt.origin).with_name("Qt") / "plugins" / "platforms" / "libqxcb.so"
    listing = subprocess.run(["ldd", plugin], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))
