"""The case's and the examiner's details, a preview of the report, and its export."""

from functools import partial
from pathlib import Path

from lineament.case.case import Case
from lineament.progress import Progress
from lineament_app.dialogs.signing import REPORTS, SignDialog
from lineament_app.jobs import Lane
from lineament_app.pages.cover import Cover
from lineament_app.pages.page import Page
from lineament_app.preferences import unused_path
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.fields import SavedText, ask_for_paths
from lineament_app.widgets.layout import STRETCH, card, column, form, row, scrolling
from lineament_app.widgets.notices import EmptyState
from lineament_app.widgets.pdf_view import PdfView, page_shapes
from lineament_app.workbench import Workbench

SECTIONS = {  # for each field of Details: its name, its lines and a hint
    "Case": {
        "case_number": ("Case number", 1, ""),
        "title": ("Title", 1, ""),
        "requested_by": ("Requested by", 1, ""),
        "question": ("The question", 2, "If empty, the report states the usual one."),
        "facts_supplied": ("Facts supplied", 3, "What you were told, and which of it you know first-hand."),
    },
    "Examiner": {
        "examiner": ("Name", 1, ""),
        "qualifications": ("Qualifications", 3, ""),
        "work_relied_on": ("Other people's work relied on", 2, ""),
        "notes": ("Notes", 4, ""),
    },
}


class ReportPage(Page):
    title, icon = "Report", "file-pen-line"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._previewed: object = None
        self._previewing = False
        self.fields = {
            key: SavedText(name, partial(self._save, key), lines, hint)
            for section in SECTIONS.values()
            for key, (name, lines, hint) in section.items()
        }
        cards = [
            card(
                label(heading, "heading"),
                form({spec[0]: self.fields[key].editor for key, spec in section.items()}, True),
                spacing=0,
            )
            for heading, section in SECTIONS.items()
        ]
        self.details = details = scrolling(column(*cards, STRETCH, spacing=12))
        details.setFixedWidth(380)
        self.preview = PdfView(bench.jobs, "Preview of the report")
        self.cover = Cover(bench, "The report shows the scores", "Shown in the report's preview")
        self.draft = button(
            "Export a draft…", self._ask_for_draft, "download", hint="Unsigned, with DRAFT on every page"
        )
        self.sign = button("Sign and export…", lambda: SignDialog(self, bench), "signature", "primary")
        to_evidence = button("Go to Evidence", lambda: bench.page_wanted.emit("Evidence"))
        self.empty = EmptyState("file-pen-line", "Nothing to report yet", "Start by adding the evidence.", to_evidence)
        body = row(details, (self.preview, 1), (self.cover, 1), spacing=12)
        self.lay_out("What you type is saved in the case as you go.", [self.draft, self.sign], body, self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.display(self.body if session else self.empty)
        covered = session is None or self.cover.hides(session.case.comparisons())
        self.details.setVisible(not (session and session.verifying))  # the notes may give the first conclusion away
        self.cover.setVisible(covered)
        self.preview.setVisible(not covered)
        for action in self.draft, self.sign:
            action.setEnabled(not covered and not self.bench.jobs.busy(Lane.CASEWORK))
        if session:
            for key, field in self.fields.items():
                field.show(getattr(session.details, key))
            if not covered and not self.bench.jobs.busy(Lane.CASEWORK):
                self._preview(session.case)

    def _save(self, key: str, text: str) -> None:
        self.bench.set_details(**{key: text})

    def _preview(self, case: Case) -> None:
        state = case.head, self.bench.laboratory
        if self._previewing or state == self._previewed:
            return

        def make(progress: Progress) -> tuple[bytes, list[float]]:
            from lineament.report.export import draft_pdf

            pdf = draft_pdf(case, state[1], progress)
            return pdf, page_shapes(pdf)

        def show(pdf: bytes, shapes: list[float], placeholder: str = "") -> None:
            self._previewing, self.preview.placeholder = False, placeholder
            # A comparison that finished meanwhile may be in this draft, though its scores are still covered.
            if all(case.scores_seen(made.label) for made in case.comparisons()):
                self.preview.show_pdf(pdf, shapes)
            self.bench.changed.emit()

        self._previewing, self._previewed, self.preview.placeholder = True, state, "Laying out the report…"
        self.bench.jobs.start(Lane.DOCUMENTS, make, lambda made: show(*made), failed=partial(show, b"", []), owner=self)

    def _ask_for_draft(self) -> None:
        case = self.bench.open_session.case

        def export(path: Path, progress: Progress) -> None:
            from lineament.report.export import export_report

            export_report(case, path, progress=progress)

        def start(paths: list[Path]) -> None:
            self.bench.export(partial(export, paths[0]), "the draft", paths[0])

        suggestion = unused_path(case.path.absolute().parent, f"{case.path.stem[:50]} draft", ".pdf")
        ask_for_paths(self, "Export a draft", start, "save", REPORTS, suggestion)
