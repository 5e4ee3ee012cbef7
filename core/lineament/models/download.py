"""Fetches a pinned archive: from its maker's address, or through pip, which honours a laboratory's mirror."""

import os
import re
import subprocess
import sys
import time
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from lineament.errors import LineamentError
from lineament.models.manifest import Archive
from lineament.progress import Progress

# Fixed tags give every machine the same file. Only data is taken from it.
WHEEL_TAGS = ["--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
POLL_S = 0.1
PATIENCE_S = 5.0  # for an answer, so that a closed network does not hold up the set-up
CHUNK_BYTES, MOST_BYTES = 2**16, 2**26
ADVICE = "Try again, or run 'lineament models import FOLDER'"
CAUSES = {  # by pip's words. Its last line blames the package, whatever went wrong.
    "No space left|File too large|quota exceeded": "the disk is full",
    "MATCH THE HASHES|[Ii]ncomplete|interrupted while|is invalid": "the file was cut short or changed on its way",
    "CERTIFICATE_VERIFY_FAILED": "the package index's certificate is not trusted",
    "connection broken|Max retries|timed out": "the package index cannot be reached, so check the network",
}


def download_archive(archive: Archive, folder: Path, progress: Progress) -> Path:
    if archive.url is None:
        return _through_pip(archive, folder, progress)
    content = bytearray()
    try:
        with urlopen(archive.url, timeout=PATIENCE_S) as response:
            while len(content) < MOST_BYTES and (chunk := response.read(CHUNK_BYTES)):
                progress.report(0.0, f"Downloading {archive.requirement}")
                content += chunk
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise LineamentError(f"{archive.requirement}: could not be downloaded: {cause}. {ADVICE}.") from error
    (folder / "archive").write_bytes(content)
    return folder / "archive"


def _through_pip(archive: Archive, folder: Path, progress: Progress) -> Path:
    """Pip checks the hash before it unpacks or runs anything."""
    pinned, log, target = folder / "pinned.txt", folder / "pip.log", folder / "archive"
    pinned.write_text(f"{archive.requirement} --hash=sha256:{archive.sha256}\n", encoding="utf-8")
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-input", "--require-hashes"]
    # Pip's cache would keep a damaged download, and fail every later try with it.
    command += ["--no-cache-dir", "--disable-pip-version-check", "--progress-bar=off"]
    command += ["-r", str(pinned), "-d", str(target), *WHEEL_TAGS]
    environment = os.environ | {"TMPDIR": str(folder)}  # so that a stopped pip leaves nothing elsewhere
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output, env=environment) as pip:
        try:
            while pip.poll() is None:
                progress.report(0.0, f"Downloading {archive.requirement}")
                time.sleep(POLL_S)
        finally:
            pip.kill()
    if pip.returncode:
        cause = _cause(log.read_text(encoding="utf-8", errors="replace"))
        raise LineamentError(f"{archive.requirement}: could not be downloaded: {cause}. {ADVICE}.")
    return next(target.iterdir())


def _cause(log: str) -> str:
    errors = re.findall("^ERROR: (.*)", log, re.MULTILINE) or ["pip failed"]
    return next((cause for words, cause in CAUSES.items() if re.search(words, log)), errors[-1].rstrip("."))
