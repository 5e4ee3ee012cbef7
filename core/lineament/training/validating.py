"""Runs a validation under any protocol, for the window and the command line alike."""

from dataclasses import replace
from pathlib import Path

from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.fusion import Fusion
from lineament.recognition.recognisers import BUILTIN, portable_name, resolved
from lineament.recognition.summary import ValidationSummary
from lineament.training.options import PROTOCOLS, TrainingOptions
from lineament.validation.datasets import Dataset, read_dataset
from lineament.validation.run import validate, write_results
from lineament.validation.summarise import summarise


def validate_under(
    dataset: Path | Dataset,
    out: Path,
    *,
    protocol: str = "installed",
    split: str | None = None,
    recogniser: str | None = None,
    fusion: str | None = None,
    calibration: Calibration | None = None,
    train_on: Path | None = None,
    options: TrainingOptions | None = None,
    progress: Progress = SILENT,
) -> ValidationSummary:
    """`train_on` is the cross-dataset protocol's other data set."""
    if protocol not in PROTOCOLS:
        raise LineamentError(f"'{protocol}' is not a protocol. Choose from {', '.join(PROTOCOLS)}.")
    if (protocol == "cross-dataset") != (train_on is not None):
        raise LineamentError(
            "The cross-dataset protocol, and no other, takes a second data set to train on (--train-on)."
        )
    if calibration and protocol != "installed":
        raise LineamentError(f"The {protocol} protocol trains new weights, so no calibration applies to it.")
    tested = dataset if isinstance(dataset, Dataset) else read_dataset(dataset, split)
    if protocol == "installed":
        return validate(tested, out, recogniser=recogniser, fusion=fusion, calibration=calibration, progress=progress)
    from lineament.training.protocols import protocol_sheet

    recogniser, rule = resolved(recogniser or BUILTIN), Fusion(fusion or "average").rule
    out.mkdir(parents=True, exist_ok=True)
    sheet = protocol_sheet(
        protocol,
        tested,
        train_on=train_on,
        recogniser=recogniser,
        rule=rule,
        options=options or TrainingOptions(),
        work=out,
        progress=progress.part(0, 0.93),
    )
    summary = summarise(sheet, portable_name(recogniser), rule, None, progress.part(0.93, 0.98))
    summary = replace(summary, protocol=protocol)
    write_results(sheet, summary, out, progress.part(0.98, 1))
    return summary
