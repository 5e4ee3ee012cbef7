"""What scoring several frames gains over the best one, on simulated clips of test people.

python tests/benchmarks/video_accuracy.py DATA WORK

WORK is the work folder of `lineament train shipped-calibration`, whose embeddings are used again.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from lineament.progress import SILENT
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS
from lineament.recognition.scoring import score_pairs
from lineament.training.likelihood import Trial
from lineament.training.studies import simulated_studies
from lineament.validation.metrics import Tally, cllr, eer
from lineament.validation.passes import Cache, describe_dataset
from lineament.validation.sheet import people_of


def best_frame(probe):
    return replace(probe, **{name: getattr(probe, name)[:1] for name in ("embeddings", "fingerprints", "measures")})


def main(data, work):
    dataset = next(each.dataset for each in simulated_studies(data, "test", work, SILENT) if each.variant == "as clips")
    print(f"{len(dataset.probes)} clips\n| System | Probe | No face | EER % | Cllr | Look-alikes at LR 10, 100 |")
    for system in map(load_recogniser, BUILTIN_RECOGNISERS):
        references, clips = describe_dataset(system, dataset, Cache(work / "cache", keeps_crops=True), SILENT)
        for title, probes in {
            "The best frame": [each and best_frame(each) for each in clips],
            "Up to five": clips,
        }.items():
            trial = Trial(score_pairs(system, references, probes), people_of(dataset))
            log10_lrs, mated = builtin_calibration(True, system.name).log10_lrs(trial.pairs), trial.mated.ravel()
            alike, error = log10_lrs[trial.look_alikes], eer(Tally.of(trial.pairs.scores.mean(-1).ravel(), mated))
            print(
                f"| {system.name} | {title} | {np.mean([not probe for probe in probes]):.1%} | {100 * error:.1f} "
                f"| {cllr(log10_lrs.ravel(), mated):.2f} | {np.mean(alike >= 1):.2%}, {np.mean(alike >= 2):.2%} |"
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
