"""Results that are stored as plain JSON. A field that is added later must have a default."""

from typing import Any, Self

import msgspec

from lineament.errors import LineamentError


class Record:
    """Mixed into a dataclass."""

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json())

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        return cls.from_json(msgspec.json.encode(fields), "The stored result")

    @classmethod
    def from_json(cls, content: bytes, source: str) -> Self:
        try:
            return msgspec.json.decode(content, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise LineamentError(f"{source} is not a valid {cls.__name__} record: {error}.") from error
