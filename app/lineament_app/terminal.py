"""Progress on standard error."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lineament.progress import Progress

LOG_INTERVAL_S = 15.0


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """On a terminal, one line that is rewritten in place. In a log, a line now and then, so a quick job leaves none."""
    if not sys.stderr.isatty():
        yield Progress(_logger())
        return
    try:
        yield Progress(lambda fraction, activity: _rewrite("" if fraction >= 1 else f"{fraction:4.0%}  {activity}"))
    finally:
        _rewrite("")


def _rewrite(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)


def _logger() -> Callable[[float, str], None]:
    due = time.monotonic() + LOG_INTERVAL_S

    def log(fraction: float, activity: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_INTERVAL_S
            print(f"{fraction:4.0%}  {activity}", file=sys.stderr, flush=True)

    return log
