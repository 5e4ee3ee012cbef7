"""Calibrates the likelihood ratio on a data set of known people."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from lineament.errors import LineamentError
from lineament.files import write_whole
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration
from lineament.recognition.fusion import Fusion
from lineament.recognition.recognisers import BUILTIN, load_recogniser
from lineament.recognition.scoring import score_pairs
from lineament.training.filming import filmed
from lineament.training.likelihood import cross_validated, fit_calibration, limits_of
from lineament.training.widening import widened
from lineament.validation.datasets import Dataset, read_dataset
from lineament.validation.passes import describe_dataset
from lineament.validation.run import validate
from lineament.validation.sheet import fused_sheet, people_of
from lineament.validation.summarise import summarise
from lineament.validation.summary import builtin_file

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
    system = load_recogniser(recogniser, progress.part(0, 0.02))
    if widen and work:
        known = widened(known, work / "widened", progress.part(0.02, 0.1))
    described = describe_dataset(system, known, work and work / "cache", progress.part(0.1 if widen else 0.02, 0.9))
    pairs, people = score_pairs(system, *described, progress.part(0.9, 0.92)), people_of(known)
    scored = np.equal.outer(*people) & np.isfinite(pairs.scores[..., 0])
    count = _check_people(known.path, len(set(people[0][scored.any(1)])))
    blank = Calibration(
        name, known.name, not real_cameras, count, system.name, system.hashes, rule, {}, 0, (0, 0), limits_of(pairs)
    )
    progress.report(0.92, "Calibrating")
    calibration = replace(fit_calibration(blank, pairs, people), split=split)
    sheet = fused_sheet(known, pairs, calibration.fusion, cross_validated(blank, pairs, people))
    summary = summarise(sheet, system.name, rule.rule, calibration, progress.part(0.95, 1))
    calibration = replace(
        calibration, validation=replace(summary, protocol="cross-validated", simulated=not real_cameras)
    )
    write_whole(out_file, calibration.to_json())
    return calibration


def make_shipped_calibration(dataset: Path, out: Path, for_clips: bool = False, progress: Progress = SILENT) -> None:
    """Writes a calibration from the calibration people, and its validation on the test people.

    The one for several frames is made on clips that are simulated from the data set's best probes.
    """
    work, name = out / "work", "Built-in, for several frames" if for_clips else "Built-in"

    def people(split: str, part: Progress) -> Dataset:
        known = read_dataset(dataset, split)
        return filmed(known, work / f"clips-{split}", part) if for_clips else known

    with TemporaryDirectory() as scratch:
        calibration = calibrate(
            people("calibration", progress.part(0, 0.05)),
            Path(scratch) / "calibration.json",
            name=name,
            real_cameras=False,
            split="calibration",
            widen=not for_clips,
            work=work,
            progress=progress.part(0.05, 0.55),
        )
    tested = people("test", progress.part(0.55, 0.6))
    summary = validate(tested, work, split="test", calibration=calibration, progress=progress.part(0.6, 1))
    write_whole(out / builtin_file("calibration", for_clips).name, replace(calibration, validation=None).to_json())
    write_whole(out / builtin_file("validation", for_clips).name, summary.to_json())


def _check_people(dataset: Path, count: int) -> int:
    if count < LEAST_PEOPLE:
        raise LineamentError(
            f"{dataset}: {count} people have a usable mugshot and probe; a calibration needs {LEAST_PEOPLE}."
        )
    return count
