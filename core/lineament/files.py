"""Writes a file whole or not at all, and hashes one."""

import hashlib
import os
import tempfile
from pathlib import Path

from lineament.errors import LineamentError


def write_whole(path: Path, content: bytes) -> None:
    """The file is private to its owner. If writing fails, whatever was at `path` stays as it was."""
    try:
        descriptor, name = tempfile.mkstemp(prefix=".lineament-", suffix=".part", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise LineamentError(f"{path}: cannot be written: {error.strerror}.") from error


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
