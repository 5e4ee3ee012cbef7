"""Check that a case or a signed report is as it was made."""

import argparse
from pathlib import Path

from lineament.progress import Progress
from lineament_app.commands._output import add_replace_argument
from lineament_app.terminal import printable

FAILED = 1
VERDICTS = {True: "yes", False: "NO", None: "note"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a case or a PDF report")
    parser.add_argument(
        "--trust",
        type=Path,
        action="append",
        default=[],
        metavar="ROOT.pem",
        help="a certificate that you trust; may be repeated",
    )
    parser.add_argument(
        "--revocations",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="an authority's revocation list or OCSP response; may be repeated",
    )
    parser.add_argument("--report", type=Path, metavar="FILE.pdf", help="check the case against this signed report")
    parser.add_argument("--recompute", action="store_true", help="compute every comparison again from the exhibits")
    parser.add_argument("--export-log", type=Path, metavar="FILE.csv", help="also write the case's audit log")
    add_replace_argument(parser, "a CSV file")


def run(arguments: argparse.Namespace, progress: Progress) -> int:
    from lineament.case.audit import export_log
    from lineament.case.integrity import check_case
    from lineament.report.verification import verify_file

    verification = verify_file(
        arguments.file,
        trust_roots=arguments.trust,
        revocations=arguments.revocations,
        report=arguments.report,
        recompute=arguments.recompute,
        progress=progress,
    )
    if arguments.export_log:
        export_log(check_case(arguments.file).entries, arguments.export_log, replace=arguments.replace)
    progress.report(1, "")
    print(f"{arguments.file}: {verification.headline}")
    for check in verification.checks:
        print(printable(f"  {VERDICTS[check.passed]:<6}{check.name}. {check.detail}"))
    return 0 if verification.passed else FAILED
