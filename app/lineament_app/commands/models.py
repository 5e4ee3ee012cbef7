"""List, fetch, export or import the built-in models."""

import shutil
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

    if arguments.action in ("fetch", "export"):
        store.ensure_models(progress)
    if arguments.action == "export":
        arguments.folder.mkdir(parents=True, exist_ok=True)
        for name in store.model_hashes():
            shutil.copy(store.model_file(name), arguments.folder)
    if arguments.action == "import":
        store.import_models(arguments.folder)
    missing = store.missing_models()
    for archive in archives():
        for model in archive.models:
            state = "missing" if model.name in missing else "ready"
            print(f"{model.name:<12}{state:<9}{archive.requirement:<32}{archive.licence}")
    return 0
