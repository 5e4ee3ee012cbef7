"""The schema of each stored format, as the code has it now.

    python tests/schemas.py

writes those of new versions into docs/formats. It never rewrites one that is there.
"""

import json
from pathlib import Path

import msgspec

from lineament.base import formats
from lineament.case.schema import RECORDS, TABLES
from lineament.recognition.calibration import Calibration
from lineament.recognition.summary import ValidationSummary
from lineament.report.results import ReportResults
from lineament.rgbd.identification.enrolment_file import ARRAYS
from lineament.tutor.record import TraineeRecord

WRITTEN = Path(__file__).parents[1] / "docs" / "formats"


def json_schema(kind):
    """With every definition in place and no class's name or docstring, since those are not stored."""
    schema = msgspec.json.schema(kind, schema_hook=lambda _: {"$comment": "a blob"})

    def plain(part, is_schema=True):
        if isinstance(part, list):
            return [plain(each) for each in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return plain(schema["$defs"][part["$ref"].rpartition("/")[2]])
        kept = (name for name in part if not (is_schema and name in ("title", "description", "$defs")))
        return {name: plain(part[name], name not in ("properties", "default")) for name in kept}

    return json.loads(msgspec.json.encode(plain(schema)))


def schemas():
    """By the file in which each is written down."""
    records = {action: [json_schema(kind) for kind in kinds] for action, kinds in RECORDS.items()}
    of_formats = [
        (formats.CASE, {"tables": list(TABLES), "records": records, "validation": json_schema(ValidationSummary)}),
        (formats.CALIBRATION, json_schema(Calibration)),
        (formats.REPORT_RESULTS, json_schema(ReportResults)),
        (formats.ENROLMENT, {name: {"kind": kind, "dimensions": count} for name, (kind, count) in ARRAYS.items()}),
        (formats.TRAINEE_RECORD, json_schema(TraineeRecord)),
    ]
    return {WRITTEN / f"{each.name.replace(' ', '-')}-{each.version}.json": schema for each, schema in of_formats}


if __name__ == "__main__":
    WRITTEN.mkdir(exist_ok=True)
    for path, schema in schemas().items():
        if not path.exists():
            path.write_text(json.dumps(schema, indent=1) + "\n")
            print(path)
