"""The one handle through which a long step reports progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from threading import Event
from typing import TypeVar

from lineament.errors import Cancelled

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    """Covers the share from `start` to `end` of a whole job."""

    listener: Callable[[float, str], None] | None = None
    cancelled: Event = field(default_factory=Event)
    start: float = 0.0
    end: float = 1.0

    def report(self, fraction: float, activity: str) -> None:
        """Tell the listener how far this step is, from 0 to 1. Raises `Cancelled` once `cancelled` is set."""
        if self.cancelled.is_set():
            raise Cancelled
        if self.listener:
            self.listener(self._overall(fraction), activity)

    def part(self, start: float, end: float) -> "Progress":
        """The handle for a sub-step that covers this share of the step."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def each(self, items: Sequence[Item], activity: str) -> Iterator[Item]:
        for done, item in enumerate(items):
            self.report(done / len(items), activity)
            yield item

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
