"""The terminal that a command runs in: its signals, its text, and progress on standard error."""

import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from threading import Event

from lineament.progress import Progress

LOG_INTERVAL_S = 15.0


@contextmanager
def terminal() -> Iterator[Event]:
    """Gives the event that Ctrl-C or a request to end sets. Either unwinds the work, which removes unfinished files."""
    stopping = Event()

    def stop(*_: object) -> None:
        stopping.set()  # in case a library swallows the exception
        raise KeyboardInterrupt

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # no name is worth losing the result for
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number, handler in handlers.items():
        signal.signal(number, handler if handler == signal.SIG_IGN else stop)
    try:
        yield stopping
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again as it ends, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def printable(line: str) -> str:
    """So that text from a file cannot move the cursor or start a line of its own."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)


@contextmanager
def terminal_progress(cancelled: Event) -> Iterator[Progress]:
    """On a terminal, one line that is rewritten in place. In a log, a line now and then, so a quick job leaves none."""
    if not sys.stderr.isatty():
        yield Progress(_logger(), cancelled)
        return
    try:
        yield Progress(
            lambda fraction, activity: _rewrite("" if fraction >= 1 else f"{fraction:4.0%}  {activity}"), cancelled
        )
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
