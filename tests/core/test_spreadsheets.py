import csv
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lineament.base.spreadsheets import NUMBER, csv_text
from lineament.case.audit import export_log


def formulas_in(text):
    """As a spreadsheet finds them, whichever separator its language has."""
    rows = (row for separator in ",;\t" for row in csv.reader(StringIO(text, newline=""), delimiter=separator))
    cells = (cell.lstrip() for row in rows for cell in row)
    return [cell for cell in cells if cell.startswith(tuple("=+-@＝")) and not NUMBER.fullmatch(cell)]


@settings(derandomize=True, max_examples=400, database=None, deadline=None)
@given(st.lists(st.text("=+-@＝ \t\r\n;,\"'a(", max_size=6), min_size=1, max_size=3))
def test_no_text_becomes_a_formula(cells):
    assert formulas_in(csv_text([cells])) == []


@pytest.mark.parametrize("cell", ["-0.25", "-1e-05", "person01+0-15.jpg", "a, b; c", "Ζωή"])
def test_numbers_and_ordinary_text_are_left_alone(cell):
    assert next(csv.reader([csv_text([[cell]])])) == [cell]


def test_the_audit_log_holds_no_formula(case, tmp_path):
    case.log.add("noted", '=HYPERLINK("x");=1+1\n@SUM(A1)', "-2+3")
    export_log(case.log.entries, tmp_path / "log.csv")
    text = (tmp_path / "log.csv").read_bytes().decode("utf-8-sig")
    assert "HYPERLINK" in text and formulas_in(text) == []
