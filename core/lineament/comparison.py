"""Compares a mugshot with a probe. What needs torch is imported late, so that a refusal does not wait for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from lineament.errors import LineamentError
from lineament.face.face import Portrait
from lineament.face.poses import further_portraits
from lineament.head.head import Head
from lineament.probes import ProbeOptions, read_pair
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration, read_calibration
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.recognisers import load_recogniser
from lineament.recognition.result import SCORE_NAMES, ComparisonResult, verbal_strength
from lineament.reconstruction.result import METHODS, Reconstruction
from lineament.video.reading import Field, notes_on

if TYPE_CHECKING:
    from lineament.recognition.features import Features
    from lineament.recognition.recogniser import Recogniser

STRANGERS = "The reference's photographs may not all show one person: check {} against the main one."
DEPTH_CAPTURE = "The reference is a depth capture, which the calibration has not been validated on."


@dataclass(frozen=True, eq=False)
class Enrolment:
    """A mugshot made ready for any number of probes. It lives in memory only."""

    recogniser: "Recogniser"
    features: "Features"
    capture: "Features | None" = None  # the same, with a measured head in every reconstruction's place
    strangers: tuple[str, ...] = ()  # the names of further photographs that may show someone else


def compare(
    mugshot: str | PathLike[str],
    probe: str | PathLike[str],
    *,
    face: int | None = None,
    reference_face: int | None = None,
    calibration: Calibration | str | PathLike[str] | None = None,
    frames: int | None = None,
    field: Field | None = None,
    pixel_aspect: float | None = None,
    progress: Progress = SILENT,
) -> ComparisonResult:
    """`face` and `reference_face` choose, from 1 at the left, among several people.

    The probe may be a recording. At most `frames` are then scored; `field` and `pixel_aspect` override its own.
    """
    if calibration is not None and not isinstance(calibration, Calibration):
        calibration = read_calibration(Path(calibration))
    options = ProbeOptions(face, frames, field, pixel_aspect, calibration)
    reference, _, questioned = read_pair(Path(mugshot), Path(probe), reference_face, options, progress.part(0, 0.3))
    calibration = calibration or builtin_calibration(len(questioned.portraits) > 1)
    recogniser = load_recogniser(calibration.recogniser, progress.part(0.3, 0.35))
    calibration.check_weights(recogniser.hashes)
    portraits = [reference, *further_portraits(Path(mugshot), progress.part(0.35, 0.35))]
    from lineament.reconstruction.methods import reconstruct_each

    heads = list(reconstruct_each(portraits, progress=progress.part(0.35, 0.8)))
    enrolment = enrol(portraits, heads, recogniser, progress.part(0.8, 0.95))
    result = compare_probe(enrolment, questioned.portraits, calibration, progress.part(0.95, 1))
    if clip := questioned.clip:
        notes = notes_on(clip.index, clip.search.reading)
        return replace(result, frames=tuple(still.number for still in clip.stills), notes=tuple(notes))
    return result


def enrol(
    portraits: Sequence[Portrait],
    reconstructions: Sequence[Reconstruction],
    recogniser: "Recogniser | None" = None,
    progress: Progress = SILENT,
    *,
    capture: Head | None = None,
) -> Enrolment:
    """The first portrait is the mugshot. `capture` is the head that a depth capture measured."""
    from lineament.recognition.features import describe_reference, frame, views_of
    from lineament.recognition.strangers import strangers_among

    heads = {head.method: head for head in reconstructions}
    if missing := [method for method in METHODS if method not in heads]:
        raise LineamentError(f"A comparison needs all four reconstructions; missing: {', '.join(missing)}.")
    recogniser = recogniser or load_recogniser(progress=progress.part(0, 0))
    features = describe_reference(recogniser, portraits, [heads[name] for name in METHODS], progress)
    strangers = strangers_among(portraits)
    if capture is None:
        return Enrolment(recogniser, features, strangers=strangers)
    changes = recogniser.embed_views(
        frame(recogniser, portraits[0]), [views_of(capture, recogniser.poses)] * len(heads)
    )
    return Enrolment(recogniser, features, replace(features, changes=changes), strangers)


def compare_probe(
    enrolment: Enrolment,
    probe: Portrait | Sequence[Portrait],
    calibration: Calibration | None = None,
    progress: Progress = SILENT,
) -> ComparisonResult:
    """Several portraits are frames of one track. They give one score and one LR."""
    from lineament.recognition.features import describe_frames
    from lineament.recognition.recogniser import Adapters
    from lineament.recognition.scoring import score_pairs

    frames = [probe] if isinstance(probe, Portrait) else probe
    recogniser, calibration = enrolment.recogniser, calibration or builtin_calibration(len(frames) > 1)
    calibration.check_weights(recogniser.hashes)
    progress.report(0, "Scoring")
    seen = [describe_frames(recogniser, frames)]
    pair = score_pairs(recogniser, [enrolment.features], seen)
    scores = dict(
        zip(SCORE_NAMES, [*pair.scores[0, 0].tolist(), calibration.fusion.fuse(pair.scores).item()], strict=True)
    )
    withheld = calibration.why_withheld(pair)
    if enrolment.capture:
        unadapted = replace(recogniser, adapters=Adapters(recogniser.adapters.view_share))
        scores["capture"] = float(score_pairs(unadapted, [enrolment.capture], seen).scores[0, 0, 1:].mean())
        withheld = f"{DEPTH_CAPTURE} {withheld or ''}".strip()
    if enrolment.strangers:
        withheld = f"{STRANGERS.format(', '.join(enrolment.strangers))} {withheld or ''}".strip()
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
