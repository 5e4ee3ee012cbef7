"""Write a case's PDF report and sign it, or countersign a signed report."""

import argparse
import getpass
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.report.keys import Key, KeyFile, Token
from lineament_app.commands._output import add_replace_argument
from lineament_app.terminal import printable

SECRET = "LINEAMENT_KEY_PASSPHRASE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The passphrase or PIN is asked for, or read from {SECRET}. Without a key, the report is a DRAFT."
    parser.add_argument("case", type=Path, metavar="CASE", help="a case file; with --countersign, a signed report")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.pdf")
    add_replace_argument(parser, "a draft")
    key = parser.add_mutually_exclusive_group()
    key.add_argument("--key", type=Path, metavar="FILE.p12", help="sign with this PKCS#12 key")
    key.add_argument("--token", type=Path, metavar="LIBRARY", help="sign with a token, through its PKCS#11 library")
    parser.add_argument("--token-label", default="", metavar="LABEL", help="where there are several tokens")
    parser.add_argument("--key-label", default="", metavar="LABEL", help="where the token has several certificates")
    parser.add_argument("--timestamp", metavar="URL", help="add a timestamp from this RFC 3161 server")
    parser.add_argument("--countersign", action="store_true", help="sign a report as its second examiner")
    parser.add_argument(
        "--log-in", type=Path, metavar="CASE", help="the case that logs a countersignature, if not beside the report"
    )
    parser.add_argument("--laboratory", type=Path, metavar="FILE.json", help="settings to use instead of your own")


def run(arguments: argparse.Namespace, progress: Progress) -> int:
    from lineament.base.laboratory import load_laboratory
    from lineament.case.case import Case
    from lineament.report.export import countersign, export_report

    options = {
        "timestamp_url": arguments.timestamp,
        "laboratory": load_laboratory(arguments.laboratory),
        "replace": arguments.replace,
    }
    if arguments.countersign:
        if not (key := _key(arguments)):
            raise LineamentError(f"{arguments.case}: countersigning needs --key or --token.")
        with Case.open(arguments.log_in) if arguments.log_in else nullcontext() as case:
            cautions = countersign(arguments.case, arguments.out, key, case=case, **options)
    elif arguments.log_in:
        raise LineamentError("--log-in goes with --countersign.")
    else:
        with Case.open(arguments.case) as case:
            key = _key(arguments)
            cautions = export_report(case, arguments.out, key, progress=progress, **options)
    progress.report(1, "")
    if key is None:
        print("No key was given, so the report is marked DRAFT.", file=sys.stderr)
    for caution in cautions:
        print(printable(caution), file=sys.stderr)
    print(arguments.out)
    return 0


def _key(arguments: argparse.Namespace) -> Key | None:
    if arguments.key:
        return KeyFile(arguments.key, _secret(arguments.key, "passphrase"))
    if arguments.token:
        return Token(arguments.token, _secret(arguments.token, "PIN"), arguments.token_label, arguments.key_label)
    return None


def _secret(source: Path, kind: str) -> str:
    if SECRET in os.environ:
        return os.environ[SECRET]
    if sys.stdin is None or not sys.stdin.isatty():
        raise LineamentError(f"{source}: there is no terminal to ask for its {kind} on. Set {SECRET}.")
    try:
        return getpass.getpass(f"The {kind} for {source.name}: ")
    except EOFError:
        raise LineamentError(f"{source}: no {kind} was given.") from None
