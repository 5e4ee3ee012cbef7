"""Keeps a command from replacing a file that it was not plainly told to replace."""

from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from lineament.base.files import part_prefix, write_together
from lineament.errors import LineamentError


def holds_something(path: Path) -> bool:
    """An empty file, such as a script reserves a name with, has nothing to lose."""
    return path.exists() and not (path.is_file() and path.stat().st_size == 0)


def check_free(path: Path, replace: bool) -> None:
    if holds_something(path) and not replace:
        raise LineamentError(f"{path}: already exists. Choose another name, or give --replace.")


def write_outputs(contents: dict[Path, bytes], replace: bool = False) -> None:
    """Writes a command's files. One that already has these very bytes is no obstacle, so a command can be repeated."""
    wanted = {path: content for path, content in contents.items() if not _holds(path, content)}
    for path in wanted:
        check_free(path, replace)
    for path in contents:
        remove_parts(path)
    write_together(wanted)


def unused_path(folder: Path, name: str, suffix: str = "") -> Path:
    """The first free one of "name", "name (2)" and so on. What a file's name cannot hold is replaced."""
    letters = ("-" if letter in '<>:"/\\|?*' or letter < " " else letter for letter in name)
    stem = "".join(letters)[:60].strip(" .") or "Untitled"
    stems = chain([stem], (f"{stem} ({number})" for number in count(2)))
    return next(path for path in (folder / f"{each}{suffix}" for each in stems) if not path.exists())


def remove_parts(path: Path) -> None:
    """Deletes what a killed command left of this file, on a disk where an unfinished file needs a name."""
    for part in path.parent.glob(f"{part_prefix(path)}*.part"):
        part.unlink(missing_ok=True)


def set_aside(paths: Sequence[Path]) -> None:
    """Moves those that exist into a new folder beside them: earlier-1, earlier-2 and so on."""
    if present := list(filter(Path.exists, paths)):
        folders = (present[0].with_name(f"earlier-{number}") for number in count(1))
        folder = next(free for free in folders if not free.exists())
        folder.mkdir(0o700)
        for path in present:
            path.rename(folder / path.name)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
