"""Finds files in folders that have passed through other systems, which change names and leave strays."""

import os
import re
from functools import cache
from pathlib import Path

from lineament.base.spreadsheets import folded

IMAGE_SUFFIX = re.compile(r"\.(jpe?g|jfif|png|bmp|tiff?|webp|gif|hei[cf]|jp2|p[gp]m|an2|eft)", re.IGNORECASE)
STRAY = re.compile(r"\.|~\$|__macosx$|@eadir$|\$recycle\.bin$|copy (\(\d+\) )?of ", re.IGNORECASE)


def images_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if IMAGE_SUFFIX.fullmatch(path.suffix)
        and not any(map(STRAY.match, path.relative_to(folder).parts))
        and path.is_file()
    )


class Finder:
    """Finds a name as Windows and macOS would: in any letter case, and with accents composed or not."""

    def __init__(self) -> None:
        self.children = cache(_children)

    def __call__(self, folder: Path, name: str) -> Path | None:
        found = folder
        for part in Path(name.replace("\\", "/")).parts:
            alike = [found / part] if os.path.exists(found / part) else self.children(found).get(folded(part), [])  # noqa: PTH110
            if len(alike) != 1:
                return None
            found = alike[0]
        return found


def _children(folder: Path) -> dict[str, list[Path]]:
    children: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        children.setdefault(folded(path.name), []).append(path)
    return children
