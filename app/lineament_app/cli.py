"""The command line: finds the sub-command, runs it, and turns a refusal into one line and exit status 2."""

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from lineament import __version__
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app import commands
from lineament_app.messages import describe
from lineament_app.terminal import terminal_progress

REFUSED, INTERRUPTED = 2, 130
COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__) if not module.name.startswith("_")]


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    wants_window = not words or not (words[0] in COMMANDS or words[0].startswith("-"))
    try:
        if wants_window and words and not Path(words[0]).exists():
            raise LineamentError(f"{words[0]}: no such case file or command. See 'lineament --help'.")
        arguments = (_window_parser() if wants_window else _command_parser(words[0])).parse_args(words)
        with terminal_progress() as progress:
            return int(arguments.run(arguments, progress))
    except (LineamentError, OSError) as error:
        print(f"lineament: {describe(error)}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        print("lineament: interrupted.", file=sys.stderr)
        return INTERRUPTED


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lineament")
    parser.add_argument("case", nargs="?", type=Path, metavar="CASE")
    parser.set_defaults(run=_open_window)
    return parser


def _command_parser(first_word: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lineament",
        usage="lineament [CASE]\n       lineament COMMAND ...",
        description="Forensic facial comparison. Without a command, opens the window, on CASE if one is given.",
        epilog="Exit status: 0 done, 1 verification failed, 2 input refused.",
    )
    parser.add_argument("--version", action="version", version=f"Lineament {__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", prog="lineament", required=True)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module = import_module(f"{commands.__name__}.{name}")
        command = choices.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser


def _open_window(arguments: argparse.Namespace, progress: Progress) -> int:
    from lineament_app.launch import show_window

    return show_window(arguments.case)
