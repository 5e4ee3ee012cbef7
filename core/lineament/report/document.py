"""Puts the sections of a report in order."""

import json
from dataclasses import dataclass

import msgspec
from reportlab.platypus import CondPageBreak, PageBreak

from lineament import __version__
from lineament.case.case import Case
from lineament.case.codec import Blob
from lineament.progress import Progress
from lineament.report.dossier import Dossier
from lineament.report.fonts import TYPESETTING
from lineament.report.laboratory import Laboratory
from lineament.report.layout import Heading, Place
from lineament.report.pages import Furniture, typeset
from lineament.report.sections import closing, error_rates, exhibits, findings, heads, scores, summary
from lineament.report.wording import NO_OPINION

RESULTS_FORMAT = 1
SECTIONS = (  # after the summary: the title, the story, and the room in points that its start needs
    ("Instructions and examiner", exhibits.instructions, 100),
    ("Exhibits and custody", exhibits.custody, 260),
    ("Image quality", exhibits.quality, 140),
    ("The examiner's findings", findings.findings, 240),
    ("Reconstructions (synthetic)", heads.reconstructions, 590),
    ("Automatic comparisons", scores.comparisons, 460),
    ("Error rates", error_rates.error_rates, 660),
    ("Method", closing.method, 160),
    ("Literature", closing.literature, 130),
    ("Declarations and signatures", closing.declarations, 290),
    ("Audit log", closing.audit_log, 200),
)


@dataclass(frozen=True)
class Document:
    pdf: bytes
    signature_places: dict[str, Place]


def compose(case: Case, laboratory: Laboratory, draft: bool, progress: Progress) -> Document:
    """Reads the case as it is at one moment, so that work in other threads cannot get past the chain's head."""
    with TYPESETTING, Case.open(case.path, read_only=True) as snapshot:
        dossier = Dossier(snapshot, laboratory)
        story = [*summary.page_one(dossier), PageBreak()]
        for number, (title, write, room) in enumerate(progress.part(0, 0.7).each(SECTIONS, "Writing the report"), 2):
            section = write(dossier)
            story += [CondPageBreak(room if len(section) > 1 else 70), Heading(f"{number}  {title}"), *section]
        pdf = typeset(story, _furniture(dossier, draft), _results(dossier, draft), progress.part(0.7, 1))
    return Document(pdf, dossier.signature_places)


def _furniture(dossier: Dossier, draft: bool) -> Furniture:
    kind = "Facial comparison report" if dossier.opinions else NO_OPINION
    name, head = f"Case {dossier.details.case_number or dossier.case.path.stem}", dossier.head
    return Furniture(
        title=f"{'DRAFT. ' * draft}{kind}. {name}",
        author=dossier.details.examiner,
        header=(dossier.laboratory.name, name),
        footer=f"{kind}  ·  Lineament {__version__}  ·  Log entry {head.entries}: {head.hash[:16]}",
        paper=dossier.laboratory.paper,
        draft=draft,
    )


def _results(dossier: Dossier, draft: bool) -> bytes:
    case = dossier.case
    results = {
        "format": RESULTS_FORMAT,
        "software": __version__,
        "date": dossier.date,
        "draft": draft,
        "chain_head": dossier.head,
        "details": dossier.details,
        "exhibits": case.exhibits(with_withdrawn=True),
        "comparisons": dossier.comparisons,
        "findings": dossier.findings,
        "log": case.entries,
    }
    return json.dumps(msgspec.to_builtins(results, enc_hook=_plain), indent=1).encode()


def _plain(value: Blob) -> dict[str, str]:
    return {"sha256": value.sha256}
