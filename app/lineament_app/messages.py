"""Words for an error, shared by the command line and the window."""

from textwrap import shorten

from lineament.errors import LineamentError


def describe(error: BaseException) -> str:
    """One line that names the file and the cause."""
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    elif isinstance(error, LineamentError | OSError):
        text = str(error)
    else:
        text = f"Lineament met a fault of its own ({shorten(repr(error), 240)}). Please report it."
    return " ".join(text.splitlines())
