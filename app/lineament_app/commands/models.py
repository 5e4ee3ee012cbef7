"""List, fetch, export or import the built-in models."""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="show each model's source, licence and state (the default)")
    actions.add_parser("fetch", help="download those that are missing")
    actions.add_parser("export", help="copy them to a folder").add_argument("folder", type=Path)
    actions.add_parser("import", help="take them from a folder, with no network").add_argument("folder", type=Path)


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.models import store
    from lineament.models.manifest import archives
    from lineament.recognition.recognisers import recogniser_notice

    if arguments.action in ("fetch", "export"):
        for cause in store.fetch_models(progress):
            progress.report(1, "")
            print(cause, file=sys.stderr)
    if arguments.action == "import":
        store.import_models(arguments.folder)
    missing = store.missing_models(optional_too=True)
    for archive in archives():
        for model in archive.models:
            if arguments.action == "export" and model.name not in missing:
                arguments.folder.mkdir(parents=True, exist_ok=True)
                shutil.copy(store.model_file(model.name), arguments.folder)
            state = "ready" if model.name not in missing else "optional" if archive.optional else "missing"
            print(f"{model.name:<12}{state:<10}{archive.requirement:<22}{archive.licence}")
    print(recogniser_notice())
    return 0
