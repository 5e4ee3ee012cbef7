"""Words for an error, shared by the command line and the window."""

import errno
from pathlib import Path
from textwrap import shorten
from traceback import extract_tb

from lineament.errors import LineamentError

REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "Free some space, or choose another disk, and try again.",
    errno.EACCES: "Choose a place that your account may use, or close the program that has the file open.",
    errno.EROFS: "Choose a folder that can be written to.",
    errno.ENOENT: "Check the path, and that its drive is connected.",
    errno.EIO: "Check the drive or the connection to it, and try again.",
}


def describe(error: BaseException) -> str:
    """One line that names the file and the cause."""
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
        text += f" {REMEDIES[error.errno]}" if error.errno in REMEDIES else ""
    elif isinstance(error, LineamentError | OSError):
        text = str(error)
    elif isinstance(error, MemoryError):
        text = "There is not enough memory for this. Close other programs, and try again."
    else:
        places = [f", at {Path(frame.filename).name}:{frame.lineno}" for frame in extract_tb(error.__traceback__)]
        cause = shorten(repr(error), 240) + "".join(places[-1:])
        text = f"Lineament met a fault of its own ({cause}). Please report it."
    return " ".join(text.splitlines())
