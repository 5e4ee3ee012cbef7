"""Fuse depth views of one head into a mesh in mm. No poses are needed."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app.commands._views import add_view_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_view_arguments(parser)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help=".ply for the measured surface; .obj or .glb for the whole textured head",
    )
    parser.add_argument("--case", type=Path, metavar="FILE", help="also add the capture to this case, as a reference")
    parser.add_argument(
        "--method",
        choices=("joint", "paper", "symmetric", "icp"),
        default="joint",
        help="default: %(default)s; the others are Ding et al.'s method and their baselines",
    )


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.head.export import check_mesh_path
    from lineament.rgbd.capture import SIMULATED_NOTICE
    from lineament.rgbd.export import export_capture, export_scan
    from lineament.rgbd.fusion.fuse import fuse, locate_heads
    from lineament.rgbd.sources.files import read_views

    out = arguments.out
    check_mesh_path(out)
    if arguments.method != "joint" and (arguments.case or out.suffix.lower() != ".ply"):
        raise LineamentError(f"--method {arguments.method} writes only a .ply file, and adds nothing to a case.")
    frames = read_views(arguments.views, arguments.at)
    notes = [SIMULATED_NOTICE] if any(frame.sensor.simulated for frame in frames) else []
    if arguments.method == "joint":
        capture = fuse(frames, progress)
        export_capture(capture, out)
        notes.append(capture.summary)
        if arguments.case:
            from lineament.case.case import Case
            from lineament.rgbd.casework import file_capture

            with Case.open_or_create(arguments.case) as case:
                exhibit = file_capture(case, capture, source=", ".join(str(v.absolute()) for v in arguments.views))
            notes.append(f"Added to {arguments.case} as {exhibit.label}.")
    else:
        from lineament.rgbd.fusion.paper import fuse_plainly

        export_scan(fuse_plainly(frames, locate_heads(frames, progress), arguments.method).scan, out, bool(notes))
    progress.report(1, "")
    for note in notes:
        print(note, file=sys.stderr)
    print(out)
    return 0
