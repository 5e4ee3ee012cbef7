"""Reads and writes results and settings as JSON, with a clear message for what is not valid."""

import re
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from lineament.base.files import MAX_TEXT_BYTES, read_within
from lineament.base.formats import Format
from lineament.errors import LineamentError

Value = TypeVar("Value")


def read_json(path: Path, kind: type[Value], noun: str, stored_as: Format | None = None) -> Value:
    """`noun` completes "is not a valid". With `stored_as`, a file of any earlier version is migrated."""
    return decode_json(read_within(path, MAX_TEXT_BYTES, "a JSON file"), kind, str(path), noun, stored_as)


def decode_json(content: bytes, kind: type[Value], source: str, noun: str, stored_as: Format | None = None) -> Value:
    """As `read_json`, for content that `source` names."""
    if stored_as and "format" in (fields := decode_json(content, dict, source, noun)):
        stored_as.upgrade(fields, source)
        content = msgspec.json.encode(fields)

    def line_of(position: re.Match[str]) -> str:
        return f"(line {len(content[: int(position[1]) + 1].splitlines())})"

    try:
        return msgspec.json.decode(content.decode("utf-8-sig"), type=kind)
    except UnicodeDecodeError as error:
        raise LineamentError(f"{source} is not a valid {noun}: it is not UTF-8 text. Save it as UTF-8.") from error
    except (msgspec.DecodeError, RecursionError) as error:
        cause = re.sub(r"\(byte (\d+)\)", line_of, str(error)) if content.strip() else "it is empty"
        raise LineamentError(f"{source} is not a valid {noun}: {cause}.") from error
    except LineamentError as error:  # from the record's own checks, which do not know its file
        raise LineamentError(f"{source}: {error}") from error


class Record:
    """Mixed into a dataclass."""

    stored_as: ClassVar[Format | None] = None

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json())

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_json(cls, content: bytes, source: str) -> Self:
        return decode_json(content, cls, source, f"{cls.__name__} record", cls.stored_as)
