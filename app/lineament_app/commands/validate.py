"""Measure error rates on a data set of known people."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament_app.commands._training import add_system_arguments, add_training_arguments, training_options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, metavar="DATASET", help="SCface, Quis-Campi, Pointing'04 or a CSV list")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results and the cache")
    add_system_arguments(parser)
    parser.add_argument("--calibration", type=Path, metavar="FILE", help="a laboratory's own calibration")
    parser.add_argument(
        "--protocol",
        default="installed",
        metavar="NAME",
        help="installed (the default; trains nothing), intra-setting, cross-setting or cross-dataset",
    )
    parser.add_argument("--train-on", type=Path, metavar="DATASET", help="what the cross-dataset protocol learns from")
    parser.add_argument("--tables", action="store_true", help="run every protocol; print the paper's Tables 1 to 3")
    parser.add_argument("--test-on", type=Path, metavar="DATASET", help="with --tables, the data set for Table 3")
    add_training_arguments(parser)


def run(arguments: Namespace, progress: Progress) -> int:
    text = _tables(arguments, progress) if arguments.tables else _validation(arguments, progress)
    progress.report(1, "")
    print(text)
    return 0


def _validation(arguments: Namespace, progress: Progress) -> str:
    from lineament.recognition.calibration import read_calibration
    from lineament.training.validating import validate_under
    from lineament.validation.tables import summary_text

    if arguments.test_on:
        raise LineamentError("--test-on goes with --tables.")
    summary = validate_under(
        arguments.dataset,
        arguments.out,
        split=arguments.split,
        protocol=arguments.protocol,
        recogniser=arguments.recogniser,
        fusion=arguments.fusion,
        calibration=read_calibration(arguments.calibration) if arguments.calibration else None,
        train_on=arguments.train_on,
        options=training_options(arguments),
        progress=progress,
    )
    return summary_text(summary)


def _tables(arguments: Namespace, progress: Progress) -> str:
    from lineament.base.destinations import set_aside
    from lineament.base.files import write_whole
    from lineament.recognition.recognisers import BUILTIN
    from lineament.training.paper_tables import paper_tables

    if (
        arguments.calibration
        or arguments.fusion
        or arguments.train_on
        or arguments.split
        or arguments.protocol != "installed"
    ):
        raise LineamentError(
            "--tables runs every protocol and fusion rule on the data set's own splits, and gives no LR."
        )
    recogniser, options = arguments.recogniser or BUILTIN, training_options(arguments)
    text = paper_tables(arguments.dataset, arguments.test_on, recogniser, options, arguments.out, progress)
    set_aside([arguments.out / "tables.md"])
    write_whole(arguments.out / "tables.md", f"{text}\n".encode())
    return text
