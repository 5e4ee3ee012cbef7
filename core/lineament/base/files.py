"""Reads a file within a limit, writes one whole or not at all, and hashes one."""

import hashlib
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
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
    part = path.with_name(f"{part_prefix(path)}{secrets.token_hex(4)}.part")
    try:
        nameless = _open_nameless(path.parent)
        try:
            with open(nameless or part, "wb", opener=_open_private) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
                if nameless and not os.path.lexists(path):
                    _give_name(nameless, path)
                    return
                if nameless:
                    _give_name(nameless, part)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise LineamentError(f"{path}: cannot be written: {error.strerror}.") from error


def part_prefix(path: Path) -> str:
    """How the name of an unfinished copy of this file begins."""
    return f".lineament-{sha256_of(os.fsencode(path.name))[:8]}-"


def _open_nameless(folder: Path) -> int | None:
    """A file that vanishes if the process is killed. Only Linux has them, and not on every kind of disk."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


def _open_private(name: str, flags: int) -> int:
    return os.open(name, flags | os.O_EXCL, 0o600)


def _give_name(descriptor: int, path: Path) -> None:
    os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)  # only with that does Python follow the link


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


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
