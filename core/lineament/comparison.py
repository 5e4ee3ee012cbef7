"""Compares a mugshot with a probe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import choose_face, find_faces, find_subjects
from lineament.face.poses import further_portraits
from lineament.head.head import Head
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration, read_calibration
from lineament.recognition.features import Features, describe_probe, describe_reference, frame, views_of
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.recogniser import Adapters, Recogniser
from lineament.recognition.recognisers import load_recogniser
from lineament.recognition.result import SCORE_NAMES, ComparisonResult, verbal_strength
from lineament.recognition.scoring import score_pairs
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.result import METHODS, Reconstruction

DEPTH_CAPTURE = "The reference is a depth capture, which the calibration has not been validated on."


@dataclass(frozen=True, eq=False)
class Enrolment:
    """A mugshot made ready for any number of probes. It lives in memory only."""

    recogniser: Recogniser
    features: Features
    capture: Features | None = None  # the same, with a measured head in every reconstruction's place


def compare(
    mugshot: str | PathLike[str],
    probe: str | PathLike[str],
    *,
    face: int | None = None,
    reference_face: int | None = None,
    calibration: Calibration | str | PathLike[str] | None = None,
    progress: Progress = SILENT,
) -> ComparisonResult:
    """`face` and `reference_face` choose, from 1 at the left, in an image that shows several people."""
    if not isinstance(calibration, Calibration):
        calibration = builtin_calibration() if calibration is None else read_calibration(Path(calibration))
    reference_image, probe_image = read_photograph(Path(mugshot)), read_photograph(Path(probe))
    ensure_models(progress.part(0, 0.1))
    reference = choose_face(reference_image, find_subjects(reference_image.pixels), reference_face, "--reference-face")
    questioned = choose_face(probe_image, find_faces(probe_image.pixels, progress.part(0.1, 0.2)), face)
    recogniser = load_recogniser(calibration.recogniser, progress.part(0.2, 0.3))
    calibration.check_weights(recogniser.hashes)
    portraits = [reference, *further_portraits(Path(mugshot), progress.part(0.3, 0.3))]
    heads = list(reconstruct_each(portraits, progress=progress.part(0.3, 0.8)))
    enrolment = enrol(portraits, heads, recogniser, progress.part(0.8, 0.95))
    return compare_probe(enrolment, questioned, calibration, progress.part(0.95, 1))


def enrol(
    portraits: Sequence[Portrait],
    reconstructions: Sequence[Reconstruction],
    recogniser: Recogniser | None = None,
    progress: Progress = SILENT,
    *,
    capture: Head | None = None,
) -> Enrolment:
    """The first portrait is the mugshot. `capture` is the head that a depth capture measured."""
    heads = {head.method: head for head in reconstructions}
    if missing := [method for method in METHODS if method not in heads]:
        raise LineamentError(f"A comparison needs all four reconstructions; missing: {', '.join(missing)}.")
    recogniser = recogniser or load_recogniser(progress=progress.part(0, 0))
    features = describe_reference(recogniser, portraits, [heads[name] for name in METHODS], progress)
    if capture is None:
        return Enrolment(recogniser, features)
    changes = recogniser.embed_views(
        frame(recogniser, portraits[0]), [views_of(capture, recogniser.poses)] * len(heads)
    )
    return Enrolment(recogniser, features, replace(features, changes=changes))


def compare_probe(
    enrolment: Enrolment, probe: Portrait, calibration: Calibration | None = None, progress: Progress = SILENT
) -> ComparisonResult:
    recogniser, calibration = enrolment.recogniser, calibration or builtin_calibration()
    calibration.check_weights(recogniser.hashes)
    progress.report(0, "Scoring")
    seen = [describe_probe(recogniser, probe)]
    pair = score_pairs(recogniser, [enrolment.features], seen)
    scores = dict(
        zip(SCORE_NAMES, [*pair.scores[0, 0].tolist(), calibration.fusion.fuse(pair.scores).item()], strict=True)
    )
    withheld = calibration.why_withheld(pair)
    if enrolment.capture:
        unadapted = replace(recogniser, adapters=Adapters(recogniser.adapters.view_share))
        scores["capture"] = float(score_pairs(unadapted, [enrolment.capture], seen).scores[0, 0, 1:].mean())
        withheld = f"{DEPTH_CAPTURE} {withheld or ''}".strip()
    log10_lr = None if withheld else calibration.log10_lrs(pair).item()
    return ComparisonResult(
        scores=scores,
        log10_lr=log10_lr,
        withheld=withheld,
        log10_lr_bounds=calibration.log10_lr_bounds,
        conditions=tuple(limit.condition(pair) for limit in calibration.limits),
        caveat=calibration.caveat,
        verbal_strength=None if log10_lr is None or calibration.simulated else verbal_strength(log10_lr),
        recogniser=recogniser.name,
        fusion=FUSION_RULES[calibration.fusion.rule],
        calibration=calibration.name,
        hashes=recogniser.hashes | {"calibration": calibration.sha256},
    )
