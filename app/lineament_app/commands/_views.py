"""The arguments that name depth views, for `fuse` and `gallery`."""

from argparse import ArgumentParser
from pathlib import Path


def add_view_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "views",
        metavar="VIEW",
        type=Path,
        nargs="+",
        help="a folder with color.png, depth.png and intrinsic.json; an Azure Kinect .mkv, or a folder of them; "
        "or a CurtinFaces .mat",
    )
    parser.add_argument("--at", type=float, default=0.0, metavar="SECONDS", help="the moment to take from recordings")
