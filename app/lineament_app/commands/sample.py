"""Open a sample case of an invented person or, with no display, run it here and write its report."""

import secrets
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from lineament.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the case is kept (default: ~/Lineament)")
    parser.add_argument("--no-window", action="store_true", help="run in the terminal even if there is a display")


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament_app.launch import display_fault, show_window
    from lineament_app.sample import sample_path

    if arguments.no_window or display_fault():
        _run_here(sample_path(arguments.out), progress)
        return 0
    return show_window(sample_path(arguments.out), sample=True)


def _run_here(path: Path, progress: Progress) -> None:
    from lineament.base.destinations import unused_path
    from lineament.casework.computing import compare_exhibits
    from lineament.casework.files import ON_THE_COMMAND_LINE
    from lineament.casework.sightings import note_scores_seen
    from lineament.casework.standing import current_comparison
    from lineament.report.export import export_report
    from lineament.report.keys import KeyFile, make_self_signed_key
    from lineament_app.sample import DETAILS, sample_case
    from lineament_app.wording import result_text

    with sample_case(path, progress.part(0, 0.3)) as case, TemporaryDirectory() as scratch:
        comparison = current_comparison(case, "R1", "P1")
        if comparison is None or comparison.result.superseded:
            comparison = compare_exhibits(case, "R1", "P1", progress.part(0.3, 0.8))
        note_scores_seen(case, comparison.label, ON_THE_COMMAND_LINE)
        report, key = (
            unused_path(path.parent, path.stem, ".pdf"),
            KeyFile(Path(scratch) / "key.p12", secrets.token_hex()),
        )
        make_self_signed_key(key.path, DETAILS.examiner, "Lineament sample", key.passphrase)
        export_report(case, report, key, progress=progress.part(0.8, 1))
    progress.report(1, "")
    print(f"{DETAILS.title}\n\n{result_text(comparison.result)}\n\nCase:   {path}\nReport: {report}")
