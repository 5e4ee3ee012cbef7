"""Enrol people from depth views, look for someone among them, or remove them."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.progress import Progress
from lineament_app.commands._views import add_view_arguments

ACTIONS = {
    "list": "show who is enrolled",
    "enrol": "add a person, or another capture of them",
    "identify": "rank the enrolled people against these views",
    "remove": "delete all that the gallery holds of a person",
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, purpose in ACTIONS.items():
        action = actions.add_parser(name, help=purpose, description=purpose)
        if name in ("enrol", "remove"):
            action.add_argument("name", metavar="NAME")
        if name in ("enrol", "identify"):
            add_view_arguments(action)
        action.add_argument("--gallery", type=Path, metavar="DIR", help="default: the one that the window uses")


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.rgbd.identification.gallery import Gallery

    gallery = Gallery(arguments.gallery)
    if arguments.action == "list":
        for each in gallery.enrolments():
            print(each.name, each.time, "simulated" if each.simulated else "real", sep="\t")
        return 0
    if arguments.action == "remove":
        gallery.remove(arguments.name)
        print(f"Removed {arguments.name}.")
        return 0

    from lineament.rgbd.capture import SIMULATED_NOTICE
    from lineament.rgbd.fusion.fuse import fuse
    from lineament.rgbd.sources.files import read_views

    capture = fuse(read_views(arguments.views, arguments.at), progress.part(0, 0.5))
    if arguments.action == "enrol":
        lines, note = [f"Enrolled {gallery.enrol(arguments.name, capture).name}."], capture.summary
    else:
        found = gallery.identify(capture, progress.part(0.5, 1))
        ranks = (
            f"{rank}\t{each.name}\t{each.distance:.2f}\t{each.shape_mm:.2f} mm"
            for rank, each in enumerate(found.ranking, 1)
        )
        lines, note = [found.verdict, *ranks], found.caveat
    progress.report(1, "")
    print(f"{SIMULATED_NOTICE} {note}" if capture.simulated else note, file=sys.stderr)
    print(*lines, sep="\n")
    return 0
