"""Enrols a reference, and scores probes against it. `casework.comparing` puts these steps in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lineament.errors import LineamentError
from lineament.face.face import Portrait
from lineament.head.head import Head
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import Calibration, builtin_calibration, pair_information
from lineament.recognition.crops import crops_of, views_of
from lineament.recognition.features import Features, describe
from lineament.recognition.fusion import FUSION_RULES
from lineament.recognition.loading import load_recogniser, located
from lineament.recognition.misleading import error_rate_sentence
from lineament.recognition.recogniser import Recogniser
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS, portable_name, resolved
from lineament.recognition.result import SCORE_NAMES, SCORING_VERSION, ComparisonResult, verbal_strength
from lineament.recognition.scoring import score_pairs
from lineament.reconstruction.registry import METHODS
from lineament.reconstruction.result import Reconstruction

MAIN_ONLY = "The calibration was made on single mugshots, so the further photographs count only through the heads."
DEPTH_CAPTURE = "The reference is a depth capture, which the calibration has not been validated on."


@dataclass(frozen=True, eq=False)
class Enrolment:
    """A reference made ready for any number of probes. It lives in memory only."""

    recogniser: Recogniser
    features: Features
    capture: Features | None = None  # the same, with a measured head in every reconstruction's place
    strangers: tuple[str, ...] = ()  # the names of further photographs that may show someone else


def check_choice(recogniser: str | None, calibration: Calibration | None) -> None:
    """Refuses, before any work, a recogniser and a calibration that cannot go together."""
    if calibration:
        calibration.check_version()
    if recogniser and calibration and _kind(portable_name(resolved(recogniser))) != _kind(calibration.recogniser):
        raise LineamentError(f"The calibration '{calibration.name}' is for {calibration.recogniser}, not {recogniser}.")
    if recogniser and not calibration and resolved(recogniser) not in BUILTIN_RECOGNISERS:
        raise LineamentError(f"'{recogniser}' has no built-in calibration. Choose standard or basic, or give one.")


def calibrated_recogniser(
    calibration: Calibration, progress: Progress = SILENT, named: str | None = None
) -> Recogniser:
    """The one that the calibration was made for, checked to be unchanged. `named` says where it lies."""
    calibration.check_version()
    recogniser = load_recogniser(named or located(calibration.recogniser, calibration.weights), progress)
    calibration.check_weights(recogniser.hashes)
    return recogniser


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
        raise LineamentError(f"A comparison needs every method's reconstruction; missing: {', '.join(missing)}.")
    recogniser = recogniser or load_recogniser(progress=progress.part(0, 0))
    crops = crops_of(portraits, [heads[name] for name in METHODS], progress.part(0, 0.3))
    progress.report(0.3, "Enrolling the mugshot")
    features = describe(recogniser, crops)
    strangers = tuple(portraits[place].photograph.name for place in features.strangers)
    if capture is None:
        return Enrolment(recogniser, features, strangers=strangers)
    measured = describe(recogniser, replace(crops, views=views_of(capture)[None].repeat(len(METHODS), 0)))
    return Enrolment(recogniser, features, measured, strangers)


def compare_probe(
    enrolment: Enrolment,
    probe: Portrait | Sequence[Portrait],
    calibration: Calibration | None = None,
    progress: Progress = SILENT,
) -> ComparisonResult:
    """Several portraits are frames of one track. They give one score and one LR."""
    frames, recogniser = [probe] if isinstance(probe, Portrait) else probe, enrolment.recogniser
    if calibration is None:
        check_choice(recogniser.name, None)
        calibration = builtin_calibration(len(frames) > 1, recogniser.name)
    calibration.check_weights(recogniser.hashes)
    progress.report(0, "Scoring")
    seen, several = [describe(recogniser, crops_of(frames))], calibration.covers_several_photographs
    pair = score_pairs(recogniser, [enrolment.features], seen, every_photograph=several)
    scores = dict(
        zip(SCORE_NAMES, [*pair.scores[0, 0].tolist(), calibration.fusion.fuse(pair.scores).item()], strict=True)
    )
    withheld = calibration.why_withheld(pair, enrolment.strangers)
    if enrolment.capture:
        measured = score_pairs(recogniser, [enrolment.capture], seen, every_photograph=several)
        scores["capture"] = float(measured.scores[0, 0, 1:].mean())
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
        recogniser=recogniser.portable_name,
        fusion=FUSION_RULES[calibration.fusion.rule],
        calibration=calibration.name,
        hashes=recogniser.hashes | {"calibration": calibration.sha256},
        notes=(MAIN_ONLY,) if len(enrolment.features.embeddings) > 1 and not several else (),
        error_rate=error_rate_sentence(calibration.validation, pair_information(pair).item(), log10_lr),
        scoring_version=SCORING_VERSION,
    )


def _kind(portable: str) -> str:
    """Without its folder, which may have been renamed: the weights' hashes decide."""
    return portable.partition("=")[0]
