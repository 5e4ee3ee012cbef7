"""The results that are attached to a report as JSON, for programs to read."""

import json
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import msgspec

from lineament.base.formats import REPORT_RESULTS
from lineament.case.audit import ChainHead, Entry
from lineament.case.codec import Blob
from lineament.case.contents import Comparison, Details, Exhibit
from lineament.case.worksheet import Findings
from lineament.errors import LineamentError

ATTACHMENT = "results.json"


@dataclass(frozen=True, kw_only=True)
class ReportResults:
    """All that a report says, as data."""

    format: int = REPORT_RESULTS.version
    software: str
    date: str
    draft: bool
    chain_head: ChainHead
    details: Details
    exhibits: list[Exhibit]
    comparisons: list[Comparison]
    findings: list[Findings]  # each worksheet as it stands
    blind_findings: list[Findings]  # the last blind version of each that has one
    log: list[Entry]

    def to_json(self) -> bytes:
        plain = msgspec.to_builtins(self, enc_hook=lambda blob: {"sha256": blob.sha256})
        return json.dumps(plain, indent=1).encode()


def attached_json(pdf: bytes) -> dict[str, Any]:
    """As the report holds it, in the format of its day."""
    from pyhanko.pdf_utils.reader import PdfFileReader

    names = PdfFileReader(BytesIO(pdf)).root["/Names"]["/EmbeddedFiles"]["/Names"]
    return json.loads(names[names.index(ATTACHMENT) + 1].get_object()["/EF"]["/F"].data)


def read_results(pdf: bytes, source: object) -> ReportResults:
    """From a report of any release."""
    try:
        REPORT_RESULTS.upgrade(fields := attached_json(pdf), source)
        return msgspec.convert(fields, ReportResults, dec_hook=lambda _, blob: Blob(blob["sha256"], ""))
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        raise LineamentError(f"{source}: not a Lineament report.") from error
