"""The errors that users see."""


class LineamentError(Exception):
    """A refusal. Its message is one line that names the file, the cause and, where there is one, the remedy."""


def message_of(error: Exception, stopped: str) -> str:
    """For a thread that has no caller to raise to. `stopped` names what failed."""
    if isinstance(error, LineamentError | OSError):
        return str(error)
    return f"{stopped} met a fault of Lineament's own ({error!r:.200}). Start the source again, and please report it."


class Cancelled(LineamentError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")
