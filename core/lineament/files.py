"""Reads a file within a limit, writes one whole or not at all, and hashes one."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from lineament.errors import LineamentError

MAX_TEXT_BYTES = 64 * 2**20  # a list of half a million images


def read_within(path: Path, most_bytes: int, kind: str) -> bytes:
    """`kind` says what the limit is for, such as "an image"."""
    try:
        if not path.is_file():
            raise LineamentError(f"{path}: {'not a file' if path.exists() else 'no such file'}.")
        if path.stat().st_size > most_bytes:
            limit = f"{most_bytes >> 30} GiB" if most_bytes >= 2**30 else f"{most_bytes >> 20} MiB"
            raise LineamentError(f"{path}: larger than the limit of {limit} for {kind}.")
        return path.read_bytes()
    except OSError as error:
        raise LineamentError(f"{path}: cannot be read: {error.strerror}.") from error


@contextmanager
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """The file is private to its owner. If writing fails or is interrupted, whatever was at `path` stays as it was."""
    try:
        descriptor, name = tempfile.mkstemp(prefix=".lineament-", suffix=".part", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise LineamentError(f"{path}: cannot be written: {error.strerror}.") from error


def write_whole(path: Path, content: bytes) -> None:
    with writing_whole(path) as file:
        file.write(content)


def write_together(contents: dict[Path, bytes]) -> None:
    """For files that belong together: none takes its place until all are on the disk."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            file = drafts.enter_context(writing_whole(path))
            file.write(content)
            file.flush()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
