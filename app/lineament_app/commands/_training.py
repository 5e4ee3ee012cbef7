"""The options that `validate` and `train` share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from lineament.recognition.recognisers import RECOGNISERS
from lineament.training.options import TrainingOptions


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above zero")
    return int(text)


def add_system_arguments(parser: ArgumentParser) -> None:
    names = ", ".join(f"{name} ({source.licence})" for name, source in RECOGNISERS.items())
    parser.add_argument("--split", metavar="NAME", help="only the people of this split")
    parser.add_argument(
        "--recogniser", metavar="NAME", help=f"{names}; NAME=FOLDER for weights on disk; or a trained one's folder"
    )
    parser.add_argument("--fusion", metavar="RULE", help="average (the default), bayesian, pcc or perceptron")


def add_training_arguments(parser: ArgumentParser) -> None:
    group, paper = parser.add_argument_group("training (the defaults are the paper's)"), TrainingOptions()
    group.add_argument("--pretrain", type=Path, metavar="FOLDER", help="people, a sub-folder each, to learn from first")
    group.add_argument("--epochs", type=count, default=paper.epochs, metavar="N", help="at most; %(default)s")
    group.add_argument("--patience", type=count, default=paper.patience, metavar="N", help="in epochs; %(default)s")
    group.add_argument(
        "--batch-pairs", type=count, default=paper.comparisons // 2, metavar="N", help="of each kind; %(default)s"
    )
    group.add_argument("--by-distance", action="store_true", help="let all cameras at one distance be one setting")


def training_options(arguments: Namespace) -> TrainingOptions:
    return TrainingOptions(
        comparisons=2 * arguments.batch_pairs,
        epochs=arguments.epochs,
        patience=arguments.patience,
        pretrain=arguments.pretrain,
        by_camera=not arguments.by_distance,
    )
