"""The option that every command with an output file shares."""

from argparse import ArgumentParser


def add_replace_argument(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--replace", action="store_true", help=f"replace {what} that is already there")
