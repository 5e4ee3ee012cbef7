"""Calibrates the likelihood ratio on a data set of known people."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lineament.base.files import write_whole
from lineament.errors import LineamentError
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.fusion import Fusion
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import BUILTIN
from lineament.recognition.result import SCORING_VERSION
from lineament.recognition.scoring import score_pairs
from lineament.training.bands import quality_bands
from lineament.training.likelihood import Trial, cross_validated, fit_calibration, limits_of
from lineament.training.widening import widened
from lineament.validation.datasets import Dataset, read_dataset
from lineament.validation.passes import Cache, describe_dataset
from lineament.validation.sheet import fused_sheet, people_of
from lineament.validation.summarise import summarise

LEAST_PEOPLE = 20


def calibrate(
    dataset: Path | Dataset,
    out_file: Path,
    *,
    name: str,
    real_cameras: bool,
    split: str | None = None,
    recogniser: str = BUILTIN,
    fusion: str | None = None,
    widen: bool = False,
    work: Path | None = None,
    progress: Progress = SILENT,
) -> Calibration:
    """`widen` adds simulated cameras and poses. Embeddings are kept on disk only if `work` names a folder for them."""
    known = dataset if isinstance(dataset, Dataset) else read_dataset(dataset, split)
    rule = Fusion(fusion or "average")
    _check_people(known.path, len({s.subject for s in known.references} & {s.subject for s in known.probes}))
    if out_file.exists():
        raise LineamentError(f"{out_file}: already exists, and cases may rest on it. Choose another name.")
    if widen and (real_cameras or work is None):
        raise LineamentError("Widening simulates cameras, so it cannot count as real, and it needs a work folder.")
    out_file.parent.mkdir(parents=True, exist_ok=True)
    loaded = load_recogniser(recogniser, progress.part(0, 0.02))
    if widen and work:
        known = widened(known, work / "widened", progress.part(0.02, 0.1))
    cache = Cache(work / "cache") if work else None
    described = describe_dataset(loaded, known, cache, progress.part(0.1 if widen else 0.02, 0.9))
    trial = Trial(score_pairs(loaded, *described, progress.part(0.9, 0.92)), people_of(known), real_cameras)
    scored = trial.mated & np.isfinite(trial.pairs.scores[..., 0])
    blank = Calibration(
        name=name,
        dataset=known.name,
        simulated=not real_cameras,
        people=_check_people(known.path, len(set(trial.people[0][scored.any(1)]))),
        recogniser=loaded.portable_name,
        weights=loaded.hashes,
        fusion=rule,
        coefficients={},
        bias=0.0,
        log10_lr_bounds=(0.0, 0.0),
        limits=limits_of([trial]),
        split=split,
        scoring_version=SCORING_VERSION,
    )
    progress.report(0.92, "Calibrating")
    calibration, log10_lrs = fit_calibration(blank, [trial]), cross_validated(blank, [trial])
    sheet = fused_sheet(known, trial.pairs, calibration.fusion, log10_lrs[0])
    summary = replace(
        summarise(sheet, loaded.portable_name, rule.rule, calibration, progress.part(0.95, 1)),
        protocol="cross-validated",
        simulated=not real_cameras,
        bands=quality_bands([trial], log10_lrs),
    )
    calibration = replace(calibration, validation=summary)
    write_whole(out_file, calibration.to_json())
    return calibration


def _check_people(dataset: Path, count: int) -> int:
    if count < LEAST_PEOPLE:
        raise LineamentError(
            f"{dataset}: {count} people have a usable mugshot and probe; a calibration needs {LEAST_PEOPLE}."
        )
    return count
