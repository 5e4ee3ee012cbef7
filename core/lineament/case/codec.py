"""Turns records into JSON and back. Arrays and files are kept beside the JSON as blobs, each under its hash."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any, TypeVar

import msgspec
import numpy as np
from PIL import Image

from lineament.base.files import sha256_of

Blobs = dict[str, bytes]  # by SHA-256
Value = TypeVar("Value")
MAX_ARRAY_BYTES = 256 * 2**20


class Blob:
    """A record's reference to stored bytes."""

    def __init__(self, sha256: str, form: str) -> None:
        self.sha256, self.form = sha256, form

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.sha256 == self.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)


def keep(content: bytes, form: str, blobs: Blobs) -> Blob:
    blob = Blob(sha256_of(content), form)
    blobs[blob.sha256] = content
    return blob


def encode(record: object, blobs: Blobs, version: int) -> str:
    """The record as JSON that states its format. The arrays that it holds are added to `blobs`."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        blob = value if isinstance(value, Blob) else keep_array(value, blobs)
        return {"$blob": blob.sha256, "form": blob.form}

    return json.dumps({"format": version, **msgspec.to_builtins(record, enc_hook=plain)}, separators=(",", ":"))


def decode(kind: type[Value], fields: dict[str, Any], read_blob: Callable[[str], bytes]) -> Value:
    """Raises ValueError for what is no such record."""

    def stored(wanted: type, reference: object) -> Blob | np.ndarray:
        blob = _blob_of(reference)
        return blob if wanted is Blob else _read_array(read_blob(blob.sha256), blob.form)

    return msgspec.convert(fields, kind, dec_hook=stored)


def blobs_in(body: str) -> list[str]:
    """The hashes of the blobs that a record refers to. Raises ValueError as `decode` does."""
    found: list[str] = []
    json.loads(body, object_hook=lambda item: found.append(_blob_of(item).sha256) if "$blob" in item else None)
    return found


def inflated(content: bytes) -> bytes:
    """Stops at the limit, since a few kilobytes can stand for gigabytes."""
    with suppress(zlib.error):
        stream = zlib.decompressobj()
        whole = stream.decompress(content, MAX_ARRAY_BYTES)
        if stream.eof:
            return whole
    raise ValueError(f"its data is damaged, or larger than the limit of {MAX_ARRAY_BYTES >> 20} MiB")


def _blob_of(reference: object) -> Blob:
    match reference:
        case {"$blob": str(sha256), "form": str(form)}:
            return Blob(sha256, form)
    raise ValueError("a reference to stored data has no hash or form")


def keep_array(array: np.ndarray, blobs: Blobs) -> Blob:
    stream = BytesIO()
    if array.dtype == np.uint8:
        Image.fromarray(array).save(stream, "PNG", compress_level=3)
        return keep(stream.getvalue(), "png", blobs)
    np.save(stream, array, allow_pickle=False)
    return keep(zlib.compress(stream.getvalue(), 3), "npy.zlib", blobs)


def _read_array(content: bytes, form: str) -> np.ndarray:
    try:
        if form != "png":
            return np.load(BytesIO(inflated(content)), allow_pickle=False)
        image = Image.open(BytesIO(content), formats=["PNG"])
        if image.width * image.height * len(image.getbands()) > MAX_ARRAY_BYTES:
            raise ValueError(f"a picture is larger than the limit of {MAX_ARRAY_BYTES >> 20} MiB")
        return np.array(image)
    except Exception as error:  # the decoders raise errors of a dozen kinds
        raise ValueError(str(error)) from error
