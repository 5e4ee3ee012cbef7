"""Make a textured 3D head from one or more photographs of a person."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.progress import Progress
from lineament.reconstruction.registry import DEFAULT_METHOD, METHODS
from lineament_app.commands._output import add_replace_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("images", metavar="IMAGE", type=Path, nargs="+", help="front, three-quarter or profile")
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD, help="default: %(default)s")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".ply, .obj or .glb")
    add_replace_argument(parser, "a mesh")
    parser.add_argument("--face", type=int, metavar="N", help="which face, from the left, where there are several")


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.head.export import check_mesh_path, export_head
    from lineament.reconstruction.methods import reconstruct

    check_mesh_path(arguments.out)
    head = reconstruct(arguments.images, arguments.method, face=arguments.face, progress=progress)
    export_head(head, arguments.out, replace=arguments.replace)
    progress.report(1, "")
    if head.poor_fit:
        print(f"Poor fit. {head.poor_fit}", file=sys.stderr)
    print(arguments.out)
    return 0
