import json
from dataclasses import dataclass

import pytest
from schemas import json_schema, schemas

from lineament.base import formats
from lineament.errors import LineamentError

HOW = "A stored format has changed. Raise its version and add a migration, as CONTRIBUTING.md describes."
FORMATS = [each for each in vars(formats).values() if isinstance(each, formats.Format)]


@pytest.mark.parametrize("path", schemas(), ids=lambda path: path.stem)
def test_the_code_stores_what_is_written_down(path):
    assert schemas()[path] == json.loads(path.read_text()), HOW


def test_renaming_a_field_changes_the_schema_and_renaming_its_class_does_not():
    @dataclass
    class Before:
        title: str = ""

    @dataclass
    class After:
        """Another name."""

        title: str = ""

    @dataclass
    class Renamed:
        heading: str = ""

    assert json_schema(list[Before]) == json_schema(list[After]) != json_schema(list[Renamed])


@pytest.mark.parametrize("stored_as", FORMATS, ids=lambda each: each.name)
def test_every_earlier_version_has_a_migration_and_a_later_one_is_refused(stored_as):
    assert list(stored_as.migrations) == list(range(1, stored_as.version))
    with pytest.raises(LineamentError, match="newer Lineament"):
        stored_as.upgrade({"format": stored_as.version + 1}, "file")
