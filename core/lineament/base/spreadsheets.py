"""Reads CSV as spreadsheets save it, and writes CSV in which a spreadsheet finds no formula."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from pathlib import Path

from lineament.base.files import MAX_TEXT_BYTES, read_within
from lineament.errors import LineamentError

SEPARATORS = ",;\t"
MOST_TITLE_LINES = 30
# Where the semicolon is the separator, a spreadsheet starts a new cell or row in spite of our quotes.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \xa0\"]*[-=+@－＝＋＠])")
POINT_OR_THOUSANDS = re.compile(r"[1-9]\d?\.\d{3}")
NUMBER = re.compile(r"-\d+(\.\d+)?(e-?\d+)?%?")


def never_a_formula(cell: str) -> str:
    return cell if NUMBER.fullmatch(cell) else FORMULA_START.sub("'", cell)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows([never_a_formula(str(cell)) for cell in row] for row in rows)
    return text.getvalue().encode(errors="backslashreplace").decode()  # a file's name may not be Unicode


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def folded(text: str) -> str:
    """For comparing names and keywords, however they were typed."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def read_lines(path: Path) -> list[str]:
    try:
        text = read_within(path, MAX_TEXT_BYTES, "a list").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LineamentError(f"{path}: is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    return list(StringIO(text.replace("\0", ""), newline=""))


def read_rows(
    path: Path, required: tuple[str, ...], numeric: tuple[str, ...] = ()
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its cells by heading. Titles above the headings are passed over."""
    lines = read_lines(path)
    try:
        first, separator, headings = _headings(path, lines, required)
        reader = csv.reader(lines[first:], delimiter=separator)
        for cells in reader:
            place, cells = f"{path}, line {first + reader.line_num}", [cell.strip() for cell in cells]
            if not any(cells) or list(map(folded, cells)) == headings:
                continue
            if any(cells[len(headings) :]):
                raise LineamentError(f"{place}: has more cells than headings. Put text with '{separator}' in quotes.")
            row = dict(zip(headings, cells, strict=False))
            if missing := [name for name in required if not row.get(name)]:
                raise LineamentError(f"{place}: has no {' or '.join(missing)}.")
            for cell in (row.get(name, "") for name in numeric if separator == ";"):
                if POINT_OR_THOUSANDS.fullmatch(cell):
                    raise LineamentError(
                        f"{place}: '{cell}' could be {cell.replace('.', '')} or a fraction. Retype it."
                    )
            yield place, row
    except csv.Error as error:
        raise LineamentError(f"{path}: cannot be read as CSV: {error}.") from error


def _headings(path: Path, lines: list[str], required: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The number of their line, the separator, and the headings."""
    for number, line in enumerate(islice(lines, MOST_TITLE_LINES), 1):
        separator = max(SEPARATORS, key=line.count)
        headings = list(map(folded, next(csv.reader([line], delimiter=separator), [])))
        if set(required) <= set(headings):
            named = list(filter(None, headings))
            if len(set(named)) < len(named):
                raise LineamentError(f"{path}, line {number}: two columns are called {max(named, key=named.count)}.")
            return number, separator, headings
    noun = "heading" if len(required) == 1 else "headings"
    raise LineamentError(f"{path}: has no line with the {noun} {', '.join(required)}.")
