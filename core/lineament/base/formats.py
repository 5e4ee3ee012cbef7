"""The formats in which users' data is stored: each one's version, and every migration.

Each version's schema is written down in docs/formats, and a test holds the code to it. To change a stored field,
raise the version here and add a migration. A migration edits the plain fields of one version into those of the next.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lineament.base.text import without_folders
from lineament.errors import LineamentError

Fields = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """One kind of stored file, and the way from each of its earlier versions to the present one."""

    name: str  # of its schema
    version: int
    migrations: Mapping[int, Callable[[Fields], None]] = field(default_factory=dict)  # from each earlier version

    def check(self, version: object, source: object) -> int:
        """Refuses what a later release wrote, since this one would misread it."""
        if not isinstance(version, int) or version < 1:
            raise LineamentError(f"{source}: is damaged: it states no format.")
        if version > self.version:
            raise LineamentError(
                f"{source}: a newer Lineament wrote this {self.name} (format {version}; this one reads up to "
                f"{self.version}). Update Lineament to open it."
            )
        return version

    def upgrade(self, fields: Fields, source: object) -> None:
        """Brings the fields from the version that their `format` states to the present one. No file is rewritten."""
        try:
            for earlier in range(self.check(fields.get("format"), source), self.version):
                self.migrations[earlier](fields)
        except (LookupError, TypeError, AttributeError) as error:
            raise LineamentError(f"{source}: is damaged: a part of it is missing or misplaced ({error}).") from error
        fields["format"] = self.version


def _comparison_of_first_scoring(comparison: Fields) -> None:
    result = comparison["result"]
    result |= {"scoring_version": 1, "error_rate": None, "recogniser": without_folders(result["recogniser"])}


def _case_from_1(entry: Fields) -> None:
    """Format 2 added recordings, frames and poses, whose fields all have defaults."""


def _case_from_2(entry: Fields) -> None:
    """A case is migrated a record at a time, as it is read: the log's hashes fix what is stored."""
    if entry["action"] == "comparison made":
        _comparison_of_first_scoring(entry["record"])
    elif entry["action"] == "findings recorded":
        entry["record"] |= {"shown": None, "resolution": ""}
    elif entry["action"] == "calibration chosen":
        entry["record"] |= {"recogniser": None}


def _calibration_from_1(calibration: Fields) -> None:
    calibration["scoring_version"] = 1
    calibration["coefficients"]["look_alike_weight"] = calibration.pop("look_alike_weight", 0.0)
    for part in filter(None, (calibration, calibration.get("validation"))):
        part["recogniser"] = without_folders(part["recogniser"])


def _report_results_from_1(results: Fields) -> None:
    for comparison in results["comparisons"]:
        _comparison_of_first_scoring(comparison)
    for findings in results["findings"]:
        findings |= {"shown": None, "resolution": ""}
    results["blind_findings"] = []


CASE = Format("case", 3, {1: _case_from_1, 2: _case_from_2})
CALIBRATION = Format("calibration", 2, {1: _calibration_from_1})
REPORT_RESULTS = Format("report", 2, {1: _report_results_from_1})
ENROLMENT = Format("enrolment", 1)
TRAINEE_RECORD = Format("trainee record", 1)
