"""Makes both built-in recognisers' calibrations and validations from the research data.

Faces, heads and views are made once for both and kept in `out/work`, with each recogniser's embeddings, so a
rerun repeats only the steps whose files have changed. That folder holds real faces.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lineament.base.files import write_whole
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.fusion import Fusion
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS
from lineament.recognition.result import SCORING_VERSION
from lineament.recognition.scoring import score_pairs
from lineament.recognition.summary import StrangerRates, builtin_file
from lineament.training.bands import quality_bands
from lineament.training.likelihood import Trial, cross_validated, fit_calibration, limits_of
from lineament.training.studies import Study, real_studies, simulated_studies, stranger_groups
from lineament.validation.datasets import Dataset
from lineament.validation.passes import Cache, describe_dataset, describe_samples
from lineament.validation.sheet import fused_sheet
from lineament.validation.summarise import summarise, summarise_likelihood
from lineament.validation.tables import markdown

VALIDATED_ON = {"validation": "lfw-cctv", "clips-validation": "lfw-cctv as clips"}  # a study for each file
STRANGERS_SOURCE = (
    "From FairFace's test people, in the groups that its authors' annotators judged them to be. Each photograph met "
    "the group's others as they are and through simulated cameras, with no 3D head."
)
FIGURES_FILE = "figures.md"
FIGURE_TITLES = (
    "Study",
    "Cllr",
    "Cllr min",
    "LR given",
    "Same, LR <= 1/10",
    "Different, LR >= 10",
    "Different, LR >= 100",
)


def make_shipped_calibrations(data: Path, out: Path, progress: Progress = SILENT) -> None:
    """Writes the files that ship, and the figures on each study's held-out people, for the manual."""
    recognisers, work = [load_recogniser(name) for name in BUILTIN_RECOGNISERS], out / "work"
    fitted = simulated_studies(data, "calibration", work, progress.part(0, 0.03))
    tested = simulated_studies(data, "test", work, progress.part(0.03, 0.06))
    groups, cache = stranger_groups(data, "test", work, progress.part(0.06, 0.08)), Cache(work / "cache", True)
    studies, figures = (fitted, real_studies(data), tested), []
    for recogniser, part in zip(recognisers, (progress.part(0.08, 0.8), progress.part(0.8, 1)), strict=True):
        figures += [f"## {recogniser.name}", make_shipped_calibration(recogniser, *studies, groups, cache, out, part)]
    write_whole(out / FIGURES_FILE, "\n\n".join(figures).encode() + b"\n")


def make_shipped_calibration(
    recogniser: Recogniser,
    fitted: list[Study],
    real: list[Study],
    tested: list[Study],
    groups: dict[str, Dataset],
    cache: Cache,
    out: Path,
    progress: Progress,
) -> str:
    """The real studies have too few people to split, so they are fitted to, and tested by cross-validation."""
    numbers: dict[tuple[str, str], int] = {}
    studies = [*fitted, *real, *tested]
    trials = [
        _trial(recogniser, study, numbers, cache, progress.part(0.9 * at / len(studies), 0.9 * (at + 1) / len(studies)))
        for at, study in enumerate(studies)
    ]
    simulated_trials, unseen_trials = trials[: len(fitted)], trials[len(fitted) :]
    real_trials, test_trials = unseen_trials[: len(real)], unseen_trials[len(real) :]
    blank = _blank(recogniser, [*simulated_trials, *real_trials], real)
    calibration = fit_calibration(blank, [*simulated_trials, *real_trials])
    log10_lrs = cross_validated(blank, real_trials, simulated_trials)
    log10_lrs += [calibration.log10_lrs(trial.pairs) for trial in test_trials]
    held_out = {s.name: (t, values) for s, t, values in zip((*real, *tested), unseen_trials, log10_lrs, strict=True)}
    bands = quality_bands(unseen_trials, log10_lrs)
    strangers = tuple(
        _stranger_rates(recogniser, calibration, name, groups[name], cache, progress.part(1, 1))
        for name in progress.part(0.9, 1).each(list(groups), "Testing each group")
    )
    for kind, name in VALIDATED_ON.items():
        dataset, (trial, values) = next(study.dataset for study in tested if study.name == name), held_out[name]
        sheet = fused_sheet(dataset, trial.pairs, calibration.fusion, values)
        summary = summarise(sheet, recogniser.name, calibration.fusion.rule, calibration)
        summary = replace(
            summary, dataset=name, simulated=True, bands=bands, strangers=strangers, strangers_source=STRANGERS_SOURCE
        )
        write_whole(out / builtin_file(recogniser.name, kind).name, summary.to_json())
    write_whole(out / builtin_file(recogniser.name, "calibration").name, calibration.to_json())
    return markdown(FIGURE_TITLES, [[name, *_figures(*each)] for name, each in held_out.items()])


def _trial(
    recogniser: Recogniser, study: Study, numbers: dict[tuple[str, str], int], cache: Cache, progress: Progress
) -> Trial:
    dataset = study.dataset
    references, probes = (
        np.array([numbers.setdefault((study.source, sample.subject), len(numbers)) for sample in side])
        for side in (dataset.references, dataset.probes)
    )
    pairs = score_pairs(recogniser, *describe_dataset(recogniser, dataset, cache, progress))
    return Trial(pairs, (references, probes), study.real_cameras)


def _blank(recogniser: Recogniser, trials: list[Trial], real: list[Study]) -> Calibration:
    people = {(study.source, name) for study in real for name in study.dataset.people}
    cameras = {(probe.condition, probe.camera) for study in real for probe in study.dataset.probes}
    return Calibration(
        name="Built-in",
        dataset="lfw-cctv",
        further_datasets=tuple(sorted({study.source for study in real})),
        simulated=True,
        people=len(np.unique(np.concatenate([trial.people[0] for trial in trials]))),
        recogniser=recogniser.name,
        weights=recogniser.hashes,
        fusion=Fusion(),
        coefficients={},
        bias=0.0,
        log10_lr_bounds=(0.0, 0.0),
        limits=limits_of(trials),
        split="calibration",
        tested_on=f"tested on real CCTV of only {len(people)} people and {len(cameras)} cameras",
        scoring_version=SCORING_VERSION,
    )


def _stranger_rates(
    recogniser: Recogniser, calibration: Calibration, name: str, group: Dataset, cache: Cache, progress: Progress
) -> StrangerRates:
    known, seen = (
        describe_samples(recogniser, side, False, cache, progress) for side in (group.references, group.probes)
    )
    different = np.not_equal.outer(*([sample.subject for sample in side] for side in (group.references, group.probes)))
    values = calibration.log10_lrs(score_pairs(recogniser, known, seen))[different]
    shares = (round(float(np.mean(each)), 6) for each in (values >= 1, values >= 2, np.isnan(values)))
    return StrangerRates(name, len(group.references), *shares)


def _figures(trial: Trial, log10_lrs: np.ndarray) -> list[str]:
    figures = summarise_likelihood(log10_lrs.ravel(), trial.mated.ravel())
    cleared = float(np.mean(log10_lrs[trial.mated] <= -1))
    shares = 1 - figures.withheld, cleared, figures.nonmated_from_10, figures.nonmated_from_100
    return [f"{figures.cllr:.3f}", f"{figures.cllr_min:.3f}", *(f"{share:.2%}" for share in shares)]
