"""Makes text from users and files safe to show beside other text."""

import re

# Unicode's embeddings, overrides and isolates: each can reverse the letters that follow it.
DIRECTION_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_PATH_START = r"(?:[A-Za-z]:)?[/\\]"
# An absolute path's folders, where Lineament itself puts one: first in a text, in a list, or after "to" or "=".
FOLDERS = re.compile(rf"(?:^|(?<=, )|(?<= to )|(?<==)){_PATH_START}(?:(?!, {_PATH_START}).)*[/\\]")


def with_controls_shown(text: str) -> str:
    """A control that would reverse what follows it, such as a hash, is written as its code point."""
    return DIRECTION_CONTROL.sub(lambda control: f"[U+{ord(control[0]):04X}]", text)


def without_folders(text: str) -> str:
    """For what leaves the laboratory: of each absolute path, only the file's name."""
    return FOLDERS.sub("", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]
