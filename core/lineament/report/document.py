"""Puts the sections of a report in order."""

from dataclasses import dataclass, replace

from reportlab.platypus import CondPageBreak, PageBreak

from lineament.base.laboratory import Laboratory
from lineament.base.text import without_folders
from lineament.base.version import __version__
from lineament.case.case import Case
from lineament.progress import Progress
from lineament.report.dossier import Dossier
from lineament.report.fonts import TYPESETTING
from lineament.report.layout import Heading, Place
from lineament.report.pages import Furniture, typeset
from lineament.report.results import ReportResults
from lineament.report.sections import closing, error_rates, exhibits, findings, heads, scores, summary
from lineament.report.wording import NO_OPINION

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
    """A report before it is signed."""

    pdf: bytes
    signature_places: dict[str, Place]
    last_entry: int  # of the log, that it covers


def compose(case: Case, laboratory: Laboratory, draft: bool, progress: Progress) -> Document:
    """Reads the case as it is at one moment, so that work in other threads cannot get past the chain's head."""
    with TYPESETTING, Case.open(case.path, read_only=True) as snapshot:
        dossier = Dossier(snapshot, laboratory)
        story = [*summary.page_one(dossier), PageBreak()]
        for number, (title, write, room) in enumerate(progress.part(0, 0.7).each(SECTIONS, "Writing the report"), 2):
            section = write(dossier)
            story += [CondPageBreak(room if len(section) > 1 else 70), Heading(f"{number}  {title}"), *section]
        pdf = typeset(story, _furniture(dossier, draft), _results(dossier, draft), progress.part(0.7, 1))
    return Document(pdf, dossier.signature_places, dossier.head.entries)


def _furniture(dossier: Dossier, draft: bool) -> Furniture:
    kind = "Facial comparison report" if dossier.opinions else NO_OPINION
    name, head = f"Case {dossier.details.case_number or dossier.case.path.stem}", dossier.head
    return Furniture(
        title=f"DRAFT. {kind}. {name}" if draft else f"{kind}. {name}",
        author=dossier.details.examiner,
        header=(dossier.laboratory.name, name),
        footer=f"{kind}  ·  Lineament {__version__}  ·  Log entry {head.entries}: {head.hash[:16]}",
        paper=dossier.laboratory.paper,
        draft=draft,
    )


def _results(dossier: Dossier, draft: bool) -> bytes:
    exhibits = dossier.case.exhibits.all(with_withdrawn=True)
    return ReportResults(
        software=__version__,
        date=dossier.date,
        draft=draft,
        chain_head=dossier.head,
        details=dossier.details,
        exhibits=[replace(exhibit, source=without_folders(exhibit.source)) for exhibit in exhibits],
        comparisons=dossier.comparisons,
        findings=dossier.findings,
        blind_findings=[blind.findings for found in dossier.findings if (blind := dossier.history(found).blind)],
        log=dossier.log,
    ).to_json()
