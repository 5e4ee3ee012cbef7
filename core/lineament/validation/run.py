"""Validates a system on a data set and writes the results."""

from dataclasses import replace
from pathlib import Path

from lineament.base.destinations import set_aside
from lineament.base.files import write_together, writing_whole
from lineament.base.spreadsheets import folded
from lineament.errors import LineamentError
from lineament.evidence.images import is_recording
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.recognition.fusion import LEARNED_RULES, Fusion
from lineament.recognition.loading import load_recogniser, located
from lineament.recognition.recognisers import BUILTIN, BUILTIN_RECOGNISERS, portable_name, resolved
from lineament.recognition.scoring import score_pairs
from lineament.recognition.summary import ValidationSummary
from lineament.validation.datasets import Dataset, read_dataset
from lineament.validation.sheet import Sheet, fused_sheet, write_scores
from lineament.validation.summarise import summarise
from lineament.validation.tables import metrics_csv

SEEN_BEFORE = "the calibration was fitted on these people, so its figures here flatter it"


def validate(
    dataset: Path | Dataset,
    out: Path,
    *,
    split: str | None = None,
    recogniser: str | None = None,
    fusion: str | None = None,
    calibration: Calibration | None = None,
    progress: Progress = SILENT,
) -> ValidationSummary:
    """Measures a recogniser as it is installed, and writes scores.csv, metrics.csv and summary.json."""
    tested = dataset if isinstance(dataset, Dataset) else read_dataset(dataset, split)
    if calibration:
        calibration.check_version()
        recogniser = recogniser or located(calibration.recogniser, calibration.weights)
    recogniser = resolved(recogniser or BUILTIN)
    if recogniser in BUILTIN_RECOGNISERS:
        calibration = calibration or builtin_calibration(is_recording(tested.probes[0].path), recogniser)
    rule = Fusion(fusion or (calibration.fusion.rule if calibration else "average")).rule
    out.mkdir(parents=True, exist_ok=True)
    sheet = _scored(tested, recogniser, rule, calibration, out / "cache", progress.part(0, 0.93))
    calibration = None if sheet.log10_lrs is None else calibration
    summary = summarise(sheet, portable_name(recogniser), rule, calibration, progress.part(0.93, 0.98))
    if calibration and _was_fitted_on(calibration, tested):
        summary = replace(summary, caveat="; ".join(filter(None, (summary.caveat, SEEN_BEFORE))))
    write_results(sheet, summary, out, progress.part(0.98, 1))
    return summary


def write_results(sheet: Sheet, summary: ValidationSummary, out: Path, progress: Progress) -> None:
    """Those of an earlier run move to a sub-folder, so that none is lost and `out` never holds parts of two."""
    progress.report(0, "Writing the scores")
    small_files = {out / "metrics.csv": metrics_csv(summary).encode(), out / "summary.json": summary.to_json()}
    with writing_whole(out / "scores.csv") as scores:
        write_scores(sheet, scores)
        scores.flush()
        set_aside([out / "scores.csv", *small_files])
        write_together(small_files)


def _was_fitted_on(calibration: Calibration, dataset: Dataset) -> bool:
    folder = dataset.path.resolve().parent if dataset.path.is_file() else dataset.path.resolve()
    same_people = not (dataset.split and calibration.split) or dataset.split == folded(calibration.split)
    return folder.name in calibration.further_datasets or (calibration.dataset == dataset.name and same_people)


def _scored(
    dataset: Dataset, name: str, rule: str, calibration: Calibration | None, cache: Path, progress: Progress
) -> Sheet:
    """A calibration gives LRs for its own fusion rule only."""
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
