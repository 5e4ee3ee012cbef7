"""Calibrate the likelihood ratio, train a recogniser, or remake a learned file."""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path

from lineament.progress import Progress
from lineament_app.commands._training import add_system_arguments, add_training_arguments, count, training_options

RESEARCH_DATA = "the research data folder"
HEAD_PARTS = {  # what each is, and the function in lineament.training.heads that makes it
    "head": ("the head and skin models", "prior", "train_head_prior"),
    "regressor": ("the regressor's network", "regressor", "train_regressor"),
}


def add_arguments(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(dest="what", metavar="WHAT", required=True)

    def choice(name: str, purpose: str, data: str, out: str = "DIR") -> ArgumentParser:
        command = choices.add_parser(name, help=purpose, description=purpose)
        command.add_argument("data", type=Path, metavar="DATA", help=data)
        command.add_argument("--out", type=Path, required=True, metavar=out)
        return command

    command = choice("calibration", "the likelihood ratio, on known people", "a data set", "FILE")
    command.add_argument("--name", required=True, help="what reports call it")
    cameras = command.add_mutually_exclusive_group(required=True)
    cameras.add_argument("--real-cameras", action="store_true", help="the probes are real and like casework")
    cameras.add_argument("--simulated-cameras", action="store_true", help="they are not, so the LR is only indicative")
    command.add_argument("--widen", action="store_true", help="add simulated cameras and poses; needs --work")
    command.add_argument("--work", type=Path, metavar="DIR", help="keep embeddings here, so that a rerun carries on")
    add_system_arguments(command)
    command = choice("siamese", "the paper's five Siamese networks", "a data set; its test people are left out")
    command.add_argument(
        "--backbone", required=True, metavar="NAME", help="mobilenet, xception, vgg19, adaface or NAME=FOLDER"
    )
    add_training_arguments(command)
    for name, purpose in (("aligner", "the face finder's aligner"), ("recogniser", "both built-in recognisers")):
        command = choice(name, purpose, RESEARCH_DATA)
        command.add_argument("--steps", type=count, metavar="N", help="in each stage, in place of its own number")
    choice("shipped-calibration", "the built-in calibrations and their validations", RESEARCH_DATA)
    for name, (purpose, *_) in HEAD_PARTS.items():
        choice(name, purpose, RESEARCH_DATA)


def run(arguments: Namespace, progress: Progress) -> int:
    data, out = arguments.data, arguments.out
    if arguments.what == "calibration":
        return _calibrate(arguments, progress)
    if arguments.what == "siamese":
        from lineament.training.learners import train_siamese_systems

        train_siamese_systems(data, out, arguments.backbone, training_options(arguments), progress)
    elif arguments.what in ("aligner", "recogniser"):
        from lineament.training.recogniser import make_aligner, make_recognisers

        make = make_aligner if arguments.what == "aligner" else make_recognisers
        make(data, out, arguments.steps, progress)
    elif arguments.what == "shipped-calibration":
        from lineament.training.shipped_calibration import make_shipped_calibrations

        make_shipped_calibrations(data, out, progress)
    else:
        _, module, function = HEAD_PARTS[arguments.what]
        out.mkdir(parents=True, exist_ok=True)
        getattr(import_module(f"lineament.training.heads.{module}"), function)(data, out, progress)
    progress.report(1, "")
    print(out)
    return 0


def _calibrate(arguments: Namespace, progress: Progress) -> int:
    from lineament.recognition.recognisers import BUILTIN
    from lineament.training.calibration import calibrate
    from lineament.validation.tables import summary_text

    calibration = calibrate(
        arguments.data,
        arguments.out,
        name=arguments.name,
        real_cameras=arguments.real_cameras,
        split=arguments.split,
        recogniser=arguments.recogniser or BUILTIN,
        fusion=arguments.fusion,
        widen=arguments.widen,
        work=arguments.work,
        progress=progress,
    )
    progress.report(1, "")
    assert calibration.validation
    print(summary_text(calibration.validation))
    return 0
