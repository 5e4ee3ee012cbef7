"""Fetches a pinned archive through pip, which honours a laboratory's mirror and proxy."""

import subprocess
import sys
import time
from pathlib import Path

from lineament.errors import LineamentError
from lineament.models.manifest import Archive
from lineament.progress import Progress

# Fixed tags give every machine the same file. Only data is taken from it.
WHEEL_TAGS = ["--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
POLL_S = 0.1


def download_archive(archive: Archive, folder: Path, progress: Progress) -> Path:
    """Pip checks the hash before it unpacks or runs anything."""
    pinned, log, target = folder / "pinned.txt", folder / "pip.log", folder / "archive"
    pinned.write_text(f"{archive.requirement} --hash=sha256:{archive.sha256}\n", encoding="utf-8")
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-input", "--require-hashes"]
    command += [
        "--progress-bar=off",
        "-r",
        str(pinned),
        "-d",
        str(target),
        *([] if archive.source_only else WHEEL_TAGS),
    ]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as pip:
        try:
            while pip.poll() is None:
                progress.report(0.0, f"Downloading {archive.requirement}")
                time.sleep(POLL_S)
        finally:
            pip.kill()
    if pip.returncode:
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        cause = next((line for line in reversed(lines) if line.startswith("ERROR")), "pip failed")
        raise LineamentError(
            f"{archive.requirement}: could not be downloaded ({cause.removeprefix('ERROR: ')}). "
            "Check the network, or run 'lineament models import FOLDER'."
        )
    return next(target.iterdir())
