"""Takes the mugshot out of an ANSI/NIST-ITL transaction (.an2, .eft) in the traditional encoding."""

import re
from collections.abc import Iterator

from lineament.errors import LineamentError

FILE_SEPARATOR, GROUP_SEPARATOR, RECORD_SEPARATOR, UNIT_SEPARATOR = b"\x1c", b"\x1d", b"\x1e", b"\x1f"
BINARY_TYPES = range(3, 9)  # these records begin with their length in four bytes; the rest with a tagged field
PHOTOGRAPH_TYPE = 10
CONTENTS = IMAGE_TYPE = 3  # the numbers of fields: in the first record, and in a photograph's
POSE, DATA = 20, 999
FRONTAL, PROFILES = b"F", (b"L", b"R")
TAG = re.compile(rb"(\d{1,2})\.(\d{1,9}):")
Fields = dict[int, bytes]


def is_transaction(content: bytes) -> bool:
    return bool(re.match(rb"1\.0*1:\d+\x1d1\.0*2:", content))


def mugshot_in(content: bytes, name: str) -> bytes:
    """The image file of its frontal pose, or of its only face if that is not a profile."""
    try:
        faces = [fields for fields in _photographs(content) if fields.get(IMAGE_TYPE) == b"FACE" and DATA in fields]
    except (ValueError, KeyError) as error:
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record is truncated or corrupt. Copy it again.") from error
    lone = len(faces) == 1 and faces[0].get(POSE) not in PROFILES
    chosen = faces if lone else [fields for fields in faces if fields.get(POSE) == FRONTAL]
    if not faces:
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record holds no photograph of a face.")
    if len(chosen) != 1:
        cause = f"has {len(chosen)} frontal poses among its photographs of faces ({len(faces)})"
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record {cause}. Export the one to compare as an image.")
    return chosen[0][DATA]


def _photographs(content: bytes) -> Iterator[Fields]:
    first, start = _tagged_record(content, 0, 1)
    for listed in first[CONTENTS].split(RECORD_SEPARATOR)[1:]:
        kind = int(listed.partition(UNIT_SEPARATOR)[0])
        if kind in BINARY_TYPES:
            start += int.from_bytes(content[start : start + 4])
        else:
            fields, start = _tagged_record(content, start, kind)
            if kind == PHOTOGRAPH_TYPE:
                yield fields


def _tagged_record(content: bytes, start: int, kind: int) -> tuple[Fields, int]:
    """Its fields, and where the next record starts."""
    length = re.match(rb"\d+\.0*1:(\d+)", content[start : start + 32])
    end = start + int(length[1]) if length else start
    if end <= start or content[end - 1 : end] != FILE_SEPARATOR:
        raise ValueError("the record does not end where its length says")
    fields = {}
    while start < end:
        tag = TAG.match(content, start, end)
        if not tag or int(tag[1]) != kind:
            raise ValueError("a field has no tag")
        separator = -1 if int(tag[2]) == DATA else content.find(GROUP_SEPARATOR, tag.end(), end)
        stop = end - 1 if separator < 0 else separator
        fields[int(tag[2])], start = content[tag.end() : stop], stop + 1
    return fields, end
