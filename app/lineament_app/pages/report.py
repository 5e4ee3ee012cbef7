"""The case's and the examiner's details, a preview of the report, and its export."""

from functools import partial
from pathlib import Path

from lineament.base.destinations import unused_path
from lineament.case.case import Case
from lineament.casework.reports import is_current, latest_signed, signed_pdf
from lineament.casework.sightings import unseen_in_report
from lineament.progress import Progress
from lineament_app.dialogs.signing import REPORTS, SignDialog
from lineament_app.jobs import Lane
from lineament_app.pages.cover import Cover
from lineament_app.pages.page import Page
from lineament_app.widgets.controls import button, label
from lineament_app.widgets.fields import SavedText, ask_for_paths
from lineament_app.widgets.layout import STRETCH, card, column, form, panel, row, scrolling
from lineament_app.widgets.notices import EmptyState, Notice
from lineament_app.widgets.pdf_view import PdfView, page_shapes
from lineament_app.wording import local_time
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
        self.signed = Notice()
        self._previews = panel(column(self.signed, (self.preview, 1)))
        self.cover = Cover(bench, "The report shows the scores", "Shown in the report's preview")
        self.draft = button(
            "Export a draft…", self._ask_for_draft, "download", hint="Unsigned, with DRAFT on every page"
        )
        self.sign = button("Sign and export…", lambda: SignDialog(self, bench), "signature", "primary")
        to_evidence = button("Go to Evidence", lambda: bench.page_wanted.emit("Evidence"))
        self.empty = EmptyState("file-pen-line", "Nothing to report yet", "Start by adding the evidence.", to_evidence)
        body = row(details, (self._previews, 1), (self.cover, 1), spacing=12)
        self.lay_out("What you type is saved in the case as you go.", [self.draft, self.sign], body, self.empty)

    def refresh(self) -> None:
        session = self.bench.session
        self.display(self.body if session else self.empty)
        covered = session is None or self.cover.hides_report()
        # The notes may give the first conclusion away.
        self.details.setVisible(not (covered and session and session.view.role == "verifier"))
        self.cover.setVisible(covered)
        self._previews.setVisible(not covered)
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
        state = case.log.head, self.bench.laboratory
        if self._previewing or state == self._previewed:
            return

        def make(progress: Progress) -> tuple[bytes, list[float], str]:
            from lineament.report.export import draft_pdf

            pdf = signed_pdf(case)
            notice = _signing_notice(case, pdf is not None)
            pdf = pdf or draft_pdf(case, state[1], progress)
            return pdf, page_shapes(pdf), notice

        def show(pdf: bytes, shapes: list[float], notice: str, placeholder: str = "") -> None:
            self._previewing, self.preview.placeholder = False, placeholder
            # A comparison that finished meanwhile may be in this draft, though its scores are still covered.
            if not unseen_in_report(case, self.bench.blinding.role):
                self.preview.show_pdf(pdf, shapes)
                self.signed.say(notice, "good" if notice.startswith("Signed") else "info")
            self.bench.changed.emit()

        self._previewing, self._previewed, self.preview.placeholder = True, state, "Laying out the report…"
        self.bench.jobs.start(
            Lane.DOCUMENTS, make, lambda made: show(*made), failed=partial(show, b"", [], ""), owner=self
        )

    def _ask_for_draft(self) -> None:
        case, role = self.bench.open_session.case, self.bench.blinding.role

        def export(path: Path, progress: Progress) -> None:
            from lineament.report.export import export_report

            export_report(case, path, replace=True, role=role, progress=progress)  # the dialog asked

        def start(paths: list[Path]) -> None:
            self.bench.export(partial(export, paths[0]), "the draft", paths[0])

        suggestion = unused_path(case.path.absolute().parent, f"{case.path.stem[:50]} draft", ".pdf")
        ask_for_paths(self, "Export a draft", start, "save", REPORTS, suggestion)


def _signing_notice(case: Case, is_shown: bool) -> str:
    if not (latest := latest_signed(case)):
        return ""
    entry, report = latest
    signers, time = " and ".join(report.signers), local_time(entry.time)
    if is_shown:
        return f"Signed by {signers}, {time}. This is {Path(report.path).name}."
    cause = "That file has been moved or changed" if is_current(case, report) else "The case has changed since"
    return f"A report was signed by {signers}, {time}. {cause}, so this is a new draft."
