"""Fuse depth views of one head into a mesh in mm. No poses are needed."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app.commands._output import add_replace_argument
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
    add_replace_argument(parser, "a mesh")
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
    simulated = any(frame.sensor.simulated for frame in frames)
    notes = [SIMULATED_NOTICE] if simulated else []
    if arguments.method == "joint":
        capture = fuse(frames, progress)
        notes.append(capture.summary)
        with ExitStack() as step:  # a mesh that cannot be written leaves the case as it was, and the other way round
            if arguments.case:
                from lineament.casework.captures import file_capture
                from lineament.casework.files import one_step_in

                source = ", ".join(str(view.absolute()) for view in arguments.views)
                exhibit = file_capture(step.enter_context(one_step_in(arguments.case)), capture, source=source)
                notes.append(f"Added to {arguments.case} as {exhibit.label}.")
            export_capture(capture, out, replace=arguments.replace)
    else:
        from lineament.rgbd.fusion.paper import fuse_plainly

        fused = fuse_plainly(frames, locate_heads(frames, progress), arguments.method)
        export_scan(fused.scan, out, simulated, replace=arguments.replace)
    progress.report(1, "")
    for note in notes:
        print(note, file=sys.stderr)
    print(out)
    return 0
