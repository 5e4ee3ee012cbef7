"""The command line: finds the sub-command, runs it, and turns a refusal into one line and exit status 2."""

import argparse
import atexit
import gc
import pkgutil
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path

from lineament.base.version import __version__
from lineament.errors import Cancelled, LineamentError
from lineament.progress import Progress
from lineament_app import commands
from lineament_app.messages import describe
from lineament_app.terminal import printable, terminal, terminal_progress

REFUSED, OWN_FAULT, INTERRUPTED = 2, 70, 130
YOUNG_PASSES_BETWEEN_FULL_ONES = 200
COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__) if not module.name.startswith("_")]


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    atexit.register(gc.freeze)  # or Python spends a second at its end on searching the libraries for garbage
    with terminal() as stopping:
        try:
            with terminal_progress(stopping) as progress:
                arguments = _parser_for(words).parse_args(words)
                with nullcontext() if arguments.run is _open_window else _collecting_seldom():
                    status = int(arguments.run(arguments, progress))
            sys.stdout.flush()  # so that a result that was not saved is no success
            return status
        except (Exception, KeyboardInterrupt) as error:
            # A library may turn the interruption into an error of its own.
            if stopping.is_set() or isinstance(error, KeyboardInterrupt | Cancelled):
                print("lineament: interrupted.", file=sys.stderr)
                return INTERRUPTED
            if sys.flags.dev_mode:
                traceback.print_exc()
            print(f"lineament: {printable(describe(error))}", file=sys.stderr)
            return REFUSED if isinstance(error, LineamentError | OSError | MemoryError) else OWN_FAULT


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Importing the libraries makes half a million objects and no garbage. The window has its own collector."""
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], YOUNG_PASSES_BETWEEN_FULL_ONES)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _parser_for(words: Sequence[str]) -> argparse.ArgumentParser:
    if words and (words[0] in COMMANDS or words[0].startswith("-")):
        return _command_parser(words[0])
    if words and not Path(words[0]).exists():
        raise LineamentError(f"{words[0]}: no such case file or command. See 'lineament --help'.")
    return _window_parser()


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
        epilog="Exit status: 0 done, 1 verification failed, 2 input refused, 70 own fault, 130 interrupted.",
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
