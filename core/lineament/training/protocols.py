"""The paper's protocols (sections 4.1 and 4.3): train on one camera and distance, then test on the same, on
the others, or on another data set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.recognition.fusion import FUSION_RULES, fit_fusion
from lineament.recognition.result import SYSTEMS
from lineament.training.division import Division, divide
from lineament.training.learners import learner_for
from lineament.training.options import TrainingOptions
from lineament.validation.datasets import Dataset, Sample, read_dataset
from lineament.validation.sheet import Sheet, people_of

COLUMNS = (*SYSTEMS, *FUSION_RULES)


def run_protocols(
    division: Division, other: Dataset | None, recogniser: str, options: TrainingOptions, work: Path, progress: Progress
) -> dict[str, list[Sheet]]:
    """For each protocol, a sheet of COLUMNS for each experiment. One training for each setting serves them all."""

    def setting_of(probe: Sample) -> str:
        camera = f"camera {probe.camera}" if probe.camera and options.by_camera else ""
        return f"{camera} {probe.condition}".strip() or "all"

    def within(dataset: Dataset, setting: str) -> Dataset:
        return replace(dataset, probes=tuple(probe for probe in dataset.probes if setting_of(probe) == setting))

    if other and other.path.resolve() == division.training.path.resolve():
        raise LineamentError(f"{other.path}: the cross-dataset protocol needs two different data sets.")
    learner = learner_for(recogniser, options, work, progress.part(0, 0.1))
    settings = sorted({setting_of(probe) for probe in division.training.probes})
    tested_in = np.array([setting_of(probe) for probe in division.test.probes])
    sheets: dict[str, list[Sheet]] = {"intra-setting": [], "cross-setting": [], "cross-dataset": []}
    for done, setting in enumerate(settings):
        validation = within(division.validation, setting)
        if not validation.probes:
            raise LineamentError(
                f"{validation.path}: no validation person was seen in '{setting}'. Try settings by distance."
            )
        part = progress.part(0.1, 1).part(done / len(settings), (done + 1) / len(settings))
        score = learner.learn(within(division.training, setting), validation, part)
        learned_from = score(validation)[0].reshape(-1, len(SYSTEMS)), np.equal.outer(*people_of(validation)).ravel()
        fusions = [fit_fusion(rule, *learned_from) for rule in FUSION_RULES]
        for dataset in filter(None, (division.test, other)):
            scores, eye_distances_px = score(dataset)
            sheet = Sheet(
                dataset, np.dstack([scores, *(fusion.fuse(scores) for fusion in fusions)]), None, eye_distances_px
            )
            if dataset is other:
                sheets["cross-dataset"].append(_labelled(sheet, f"{setting} to {other.name}"))
                continue
            for target in np.unique(tested_in):
                protocol = "intra-setting" if target == setting else "cross-setting"
                sheets[protocol].append(_labelled(sheet.part(None, tested_in == target), f"{setting} to {target}"))
    return sheets


def protocol_sheet(
    protocol: str,
    tested: Dataset,
    *,
    train_on: Path | None,
    recogniser: str,
    rule: str,
    options: TrainingOptions,
    work: Path,
    progress: Progress,
) -> Sheet:
    """One protocol's experiments side by side, under one fusion rule."""
    division = divide(read_dataset(train_on)) if train_on else divide(read_dataset(tested.path), tested.split)
    sheets: Sequence[Sheet] = run_protocols(
        division, tested if train_on else None, recogniser, options, work, progress
    )[protocol]
    if not sheets:
        raise LineamentError(f"{tested.path}: has too few cameras or distances for the {protocol} protocol.")
    return Sheet(
        replace(sheets[0].dataset, probes=tuple(probe for sheet in sheets for probe in sheet.dataset.probes)),
        np.hstack([sheet.scores[..., [*range(len(SYSTEMS)), COLUMNS.index(rule)]] for sheet in sheets]),
        None,
        np.concatenate([sheet.eye_distances_px for sheet in sheets]),
        tuple(label for sheet in sheets for label in sheet.experiments),
    )


def _labelled(sheet: Sheet, label: str) -> Sheet:
    return replace(sheet, experiments=(label,) * len(sheet.dataset.probes))
