"""Validates a system on a data set and writes the results."""

from dataclasses import replace
from pathlib import Path

from lineament.errors import LineamentError
from lineament.evidence.images import is_recording
from lineament.files import write_together, writing_whole
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.recognition.fusion import LEARNED_RULES, Fusion
from lineament.recognition.recognisers import BUILTIN, BUILTIN_SYSTEMS, load_recogniser, resolved
from lineament.spreadsheets import folded
from lineament.validation.datasets import Dataset, read_dataset
from lineament.validation.options import TrainingOptions
from lineament.validation.sheet import Sheet, fused_sheet, write_scores
from lineament.validation.summary import ValidationSummary
from lineament.validation.tables import metrics_csv

PROTOCOLS = {
    "installed": "As installed (trains nothing)",
    "intra-setting": "Intra-setting",
    "cross-setting": "Cross-setting",
    "cross-dataset": "Cross-dataset",
}
SEEN_BEFORE = "the calibration was fitted on these people, so its figures here flatter it"


def validate(
    dataset: Path | Dataset,
    out: Path,
    *,
    split: str | None = None,
    protocol: str = "installed",
    recogniser: str | None = None,
    fusion: str | None = None,
    calibration: Calibration | None = None,
    train_on: Path | None = None,
    options: TrainingOptions | None = None,
    progress: Progress = SILENT,
) -> ValidationSummary:
    """Writes scores.csv, metrics.csv and summary.json. `train_on` is the cross-dataset protocol's other data set."""
    from lineament.validation.summarise import summarise

    if protocol not in PROTOCOLS:
        raise LineamentError(f"'{protocol}' is not a protocol. Choose from {', '.join(PROTOCOLS)}.")
    if (protocol == "cross-dataset") != (train_on is not None):
        raise LineamentError(
            "The cross-dataset protocol, and no other, takes a second data set to train on (--train-on)."
        )
    if calibration and protocol != "installed":
        raise LineamentError(f"The {protocol} protocol trains new weights, so no calibration applies to it.")
    tested, work = dataset if isinstance(dataset, Dataset) else read_dataset(dataset, split), progress.part(0, 0.93)
    if calibration:
        calibration.check_version()
    recogniser = resolved(recogniser or (calibration.recogniser if calibration else BUILTIN))
    if protocol == "installed" and recogniser in BUILTIN_SYSTEMS:
        calibration = calibration or builtin_calibration(is_recording(tested.probes[0].path), recogniser)
    rule = Fusion(fusion or (calibration.fusion.rule if calibration else "average")).rule
    out.mkdir(parents=True, exist_ok=True)
    if protocol == "installed":
        sheet = _installed(tested, recogniser, rule, calibration, out / "cache", work)
    else:
        from lineament.validation.protocols import protocol_sheet

        sheet = protocol_sheet(protocol, tested, train_on, recogniser, rule, options or TrainingOptions(), out, work)
    calibration = None if sheet.log10_lrs is None else calibration
    summary = replace(summarise(sheet, recogniser, rule, calibration, progress.part(0.93, 0.98)), protocol=protocol)
    if calibration and _was_fitted_on(calibration, tested):
        summary = replace(summary, caveat="; ".join(filter(None, (summary.caveat, SEEN_BEFORE))))
    progress.report(0.98, "Writing the scores")
    with writing_whole(out / "scores.csv") as scores:  # so that the folder never holds parts of two runs
        write_scores(sheet, scores)
        scores.flush()
        write_together({out / "metrics.csv": metrics_csv(summary).encode(), out / "summary.json": summary.to_json()})
    return summary


def _was_fitted_on(calibration: Calibration, dataset: Dataset) -> bool:
    folder = dataset.path.resolve().parent if dataset.path.is_file() else dataset.path.resolve()
    same_people = not (dataset.split and calibration.split) or dataset.split == folded(calibration.split)
    return folder.name in calibration.further_datasets or (calibration.dataset == dataset.name and same_people)


def _installed(
    dataset: Dataset, name: str, rule: str, calibration: Calibration | None, cache: Path, progress: Progress
) -> Sheet:
    """A calibration gives LRs for its own fusion rule only."""
    from lineament.recognition.scoring import score_pairs
    from lineament.validation.passes import Cache, describe_dataset

    fitted = {fusion.rule: fusion for fusion in (calibration.fusion, *calibration.other_fusions)} if calibration else {}
    if rule in LEARNED_RULES and rule not in fitted:
        raise LineamentError(f"The {rule} rule has weights to learn. Choose a calibration, or a protocol that trains.")
    recogniser = load_recogniser(name, progress.part(0, 0.02))
    if calibration:
        calibration.check_weights(recogniser.hashes)
    described = describe_dataset(recogniser, dataset, Cache(cache), progress.part(0.02, 0.97))
    several = calibration is None or calibration.covers_several_photographs
    pairs = score_pairs(recogniser, *described, progress.part(0.97, 1), every_photograph=several)
    log10_lrs = calibration.log10_lrs(pairs) if calibration and calibration.fusion.rule == rule else None
    return fused_sheet(dataset, pairs, fitted.get(rule, Fusion(rule)), log10_lrs)
