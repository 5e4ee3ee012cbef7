"""Words for an error, shared by the command line and the window."""

from pathlib import Path
from textwrap import shorten
from traceback import extract_tb

from lineament.errors import LineamentError


def describe(error: BaseException) -> str:
    """One line that names the file and the cause."""
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    elif isinstance(error, LineamentError | OSError):
        text = str(error)
    elif isinstance(error, MemoryError):
        text = "There is not enough memory for this. Close other programs, and try again."
    else:
        places = [f", at {Path(frame.filename).name}:{frame.lineno}" for frame in extract_tb(error.__traceback__)]
        cause = shorten(repr(error), 240) + "".join(places[-1:])
        text = f"Lineament met a fault of its own ({cause}). Please report it."
    return " ".join(text.splitlines())
