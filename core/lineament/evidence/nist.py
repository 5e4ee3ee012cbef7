"""Takes the photographs of a face out of an ANSI/NIST-ITL transaction (.an2, .eft) in the traditional encoding."""

import re
from collections.abc import Iterator

from lineament.errors import LineamentError

FILE_SEPARATOR, GROUP_SEPARATOR, RECORD_SEPARATOR, UNIT_SEPARATOR = b"\x1c", b"\x1d", b"\x1e", b"\x1f"
BINARY_TYPES = range(3, 9)  # these records begin with their length in four bytes; the rest with a tagged field
PHOTOGRAPH_TYPE = 10
CONTENTS = IMAGE_TYPE = 3  # the numbers of fields: in the first record, and in a photograph's
WIDTH, HEIGHT, COMPRESSION, COLOURS, POSE, DATA = 6, 7, 11, 12, 20, 999
PROFILES = (b"L", b"R")
RANKS, OTHER_RANK = {b"F": 0} | dict.fromkeys(PROFILES, 2), 1
RAW_KINDS = {b"GRAY": b"P5", b"RGB": b"P6", b"SRGB": b"P6"}
TAG = re.compile(rb"(\d{1,2})\.(\d{1,9}):")
Fields = dict[int, bytes]


def is_transaction(content: bytes) -> bool:
    return bool(re.match(rb"1\.0*1:\d+\x1d1\.0*2:", content))


def poses_in(content: bytes, name: str) -> dict[int, bytes]:
    """The image file of each face, by its place among them from 1. The first frontal one, the mugshot, comes first."""
    try:
        faces = [fields for fields in _photographs(content) if fields.get(IMAGE_TYPE) == b"FACE" and DATA in fields]
        ordered = sorted(enumerate(faces, 1), key=lambda each: RANKS.get(each[1].get(POSE, b""), OTHER_RANK))
        files = {number: _image_file(fields) for number, fields in ordered}
    except (ValueError, KeyError) as error:
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record is truncated or corrupt. Copy it again.") from error
    if not faces:
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record holds no photograph of a face.")
    if all(fields.get(POSE) in PROFILES for fields in faces):
        raise LineamentError(f"{name}: the ANSI/NIST-ITL record holds only profiles, so it has no mugshot to compare.")
    return files


def _image_file(fields: Fields) -> bytes:
    """Uncompressed pixels get a PPM header."""
    if fields.get(COMPRESSION) != b"NONE":
        return fields[DATA]
    return b"%s %d %d 255\n" % (RAW_KINDS[fields[COLOURS]], int(fields[WIDTH]), int(fields[HEIGHT])) + fields[DATA]


def _photographs(content: bytes) -> Iterator[Fields]:
    first, start = _tagged_record(content, 0, 1)
    for listed in first[CONTENTS].split(RECORD_SEPARATOR)[1:]:
        kind = int(listed.partition(UNIT_SEPARATOR)[0])
        if kind in BINARY_TYPES:
            start += int.from_bytes(content[start : start + 4])
            if start > len(content):
                raise ValueError("the record is longer than the file")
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
