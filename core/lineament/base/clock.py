"""The time, as records give it."""

from datetime import UTC, datetime


def now() -> str:
    """ISO 8601, UTC, by the computer's own clock."""
    return datetime.now(UTC).isoformat(timespec="seconds")
