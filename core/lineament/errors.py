"""The errors that users see."""


class LineamentError(Exception):
    """A refusal. Its message is one line that names the file, the cause and, where there is one, the remedy."""


class Cancelled(LineamentError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")
