"""Keeps a file in a case, and reads it back, with one part of it in memory at a time."""

import hashlib
from collections.abc import Iterator
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, BinaryIO

from lineament.case.storage import PART_BYTES, Damaged, Storage
from lineament.errors import LineamentError
from lineament.progress import Progress


def hash_large(path: Path, progress: Progress) -> tuple[str, int]:
    """The file's SHA-256, and its size in bytes."""
    digest, size_bytes = hashlib.sha256(), 0
    for content in _parts_of(path, progress, "Hashing the recording"):
        digest.update(content)
        size_bytes += len(content)
    return digest.hexdigest(), size_bytes


def store_large(storage: Storage, path: Path, sha256: str, progress: Progress) -> None:
    """Outside a transaction each part is its own, so that the case stays in use meanwhile."""
    digest = hashlib.sha256()
    for part, content in enumerate(_parts_of(path, progress, "Copying the recording into the case")):
        digest.update(content)
        storage.put_part(sha256, part, content)
    if digest.hexdigest() != sha256:
        raise LineamentError(f"{path}: changed while it was being copied. Add it again once it is complete.")


def check_large(storage: Storage, sha256: str, size_bytes: int, progress: Progress) -> None:
    digest = hashlib.sha256()
    for part in progress.each(range(-(-size_bytes // PART_BYTES)), "Checking the recording's hash"):
        digest.update(storage.blob_part(sha256, part))
    if digest.hexdigest() != sha256:
        raise Damaged(f"{storage.path}: a stored recording was changed or removed; 'lineament verify' says which.")


def open_large(storage: Storage, sha256: str, size_bytes: int) -> BinaryIO:
    return BufferedReader(_Parts(storage, sha256, size_bytes))


def _parts_of(path: Path, progress: Progress, activity: str) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while content := file.read(PART_BYTES):
                progress.report(min(file.tell() / path.stat().st_size, 1), activity)
                yield content
    except OSError as error:
        raise LineamentError(f"{path}: cannot be read: {error.strerror}.") from error


class _Parts(RawIOBase):
    def __init__(self, storage: Storage, sha256: str, size_bytes: int) -> None:
        self._storage, self._sha256, self._size_bytes, self._place = storage, sha256, size_bytes, 0
        self._part, self._content = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._place = max((0, self._place, self._size_bytes)[whence] + offset, 0)
        return self._place

    def readinto(self, buffer: Any) -> int:
        part, start = divmod(self._place, PART_BYTES)
        if part != self._part:
            self._part, self._content = part, self._storage.blob_part(self._sha256, part)
        piece = memoryview(self._content)[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._place += len(piece)
        return len(piece)
