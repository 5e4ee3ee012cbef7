"""Refines the model on people photographed from five sides: their mean, their variety, their smiles, and the
landmarker's bias."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lineament.arrays import Floats
from lineament.face.landmarker import mirror_landmarks
from lineament.head.deformation import with_deformation
from lineament.head.model import HeadModel, Landmarker, pose_terms
from lineament.head.template import template
from lineament.progress import Progress
from lineament.reconstruction.fitting.fit import (
    Sitting,
    fit_head,
    is_profile,
)
from lineament.reconstruction.fitting.landmarks import landmark_misses_mm
from lineament.reconstruction.fitting.solver import Estimate
from lineament.training.heads.scan_prior import ERROR_MODES, smooth_error_modes
from lineament.training.heads.targets import mirrored, principal_modes

ROUNDS = 4
IDENTITY_MODES, EXPRESSION_MODES = 110, 30
SCAN_SHARE, PHOTOGRAPH_SHARE = 0.7, 0.35  # of the covariance: the scans are many, the photographed people few
STUDIO_DISTANCE_MM = 1500.0


@dataclass(frozen=True, eq=False)
class Person:
    neutral: Sitting  # frontal first
    smiling: Sitting
    weight: float  # evens out the sexes


def refine_model(scans: HeadModel, people: Sequence[Person], progress: Progress) -> HeadModel:
    weights = np.array([person.weight for person in people]) / sum(person.weight for person in people)
    model = replace(scans, expression_mm=_expression_modes(scans.expression_mm, None))
    for done in range(ROUNDS):
        flexible = with_deformation(model)
        part = progress.part(done / (ROUNDS + 1), (done + 1) / (ROUNDS + 1))
        estimates = [
            fit_in_studio(flexible, person.neutral) for person in part.each(people, "Fitting the training people")
        ]
        shapes_mm = np.stack([_at_rest_mm(flexible, estimate) for estimate in estimates], axis=-1)
        mean_mm = ((shapes_mm + mirrored(shapes_mm)) @ weights / 2).astype(np.float32)
        landmarker = _learn_landmarker(flexible, people, estimates)
        model = replace(model, mean_mm=mean_mm, landmarker=landmarker)

    smiles_mm = [
        _smile_mm(replace(model, mean_mm=shapes_mm[..., index]), scans, person.smiling)
        for index, person in enumerate(progress.part(ROUNDS / (ROUNDS + 1), 1).each(people, "Fitting their smiles"))
    ]
    departures_mm = (shapes_mm - mean_mm[..., None]) * np.sqrt(weights * PHOTOGRAPH_SHARE / 2)
    variety_mm = np.concatenate(
        [scans.identity_mm * np.sqrt(SCAN_SHARE), departures_mm, mirrored(departures_mm)], axis=-1
    )
    expression_mm = _expression_modes(scans.expression_mm, np.stack(smiles_mm, axis=-1))
    return replace(model, identity_mm=principal_modes(variety_mm, IDENTITY_MODES), expression_mm=expression_mm)


def fit_in_studio(model: HeadModel, sitting: Sitting) -> Estimate:
    """One camera took every picture from one place. Saying so keeps the landmarker's bias out of the distance."""
    return fit_head(model, in_studio(sitting))


def in_studio(sitting: Sitting) -> Sitting:
    frontal = sitting.portraits[0]
    lens = STUDIO_DISTANCE_MM * frontal.face.quality.frontal_eye_distance_px / 63 / len(frontal.photograph.pixels)
    return Sitting(
        [
            replace(p, photograph=replace(p.photograph, focal_length_px=lens * len(p.photograph.pixels)))
            for p in sitting.portraits
        ]
    )


def _at_rest_mm(model: HeadModel, estimate: Estimate) -> Floats:
    """What all of a person's neutral pictures share is their face, not an expression."""
    return model.vertices(estimate.identity, np.mean([view.expression for view in estimate.views], axis=0))


def _learn_landmarker(model: HeadModel, people: Sequence[Person], estimates: Sequence[Estimate]) -> Landmarker:
    rows, misses = [], []
    for person, estimate in zip(people, estimates, strict=True):
        for portrait, view in zip(person.neutral.portraits, estimate.views, strict=True):
            if not is_profile(view):
                vertices_mm, pose = model.vertices(estimate.identity, view.expression), portrait.face.pose
                miss_mm = landmark_misses_mm(model, vertices_mm, portrait.face, view.camera)
                rows += [pose_terms(pose), pose_terms(replace(pose, yaw_deg=-pose.yaw_deg))]
                misses += [miss_mm, miss_mm[mirror_landmarks()] * [-1, 1]]
    terms, misses_mm = np.array(rows), np.stack(misses, axis=-1)
    correction_mm = misses_mm @ np.linalg.pinv(terms).T
    frontal_mm = (misses_mm - correction_mm @ terms.T)[..., terms[:, 2] < 0.25]

    smooth_mm = smooth_error_modes(model.landmarker.anchors.on(model.mean_mm))
    columns = np.concatenate([0.6 * smooth_mm, 1.2 * frontal_mm / np.sqrt(frontal_mm.shape[-1])], axis=-1)
    directions, sizes, _ = np.linalg.svd(columns.reshape(-1, columns.shape[-1]), full_matrices=False)
    modes_mm = (directions * sizes)[:, :ERROR_MODES].reshape(-1, 2, ERROR_MODES).astype(np.float32)
    jitter_mm = np.hypot(0.5, 0.6 * frontal_mm.std(axis=(1, 2)))
    return Landmarker(model.landmarker.anchors, model.landmarker.bias_mm + correction_mm, modes_mm, jitter_mm)


def _smile_mm(own: HeadModel, scans: HeadModel, sitting: Sitting) -> Floats:
    """Fitted as if it were an identity, since every view shares it. A real smile also moves nose and cheeks."""
    moves_mm = np.concatenate([2 * scans.expression_mm, 0.25 * scans.identity_mm], axis=-1)
    model = replace(own, identity_mm=moves_mm, expression_mm=0.5 * own.expression_mm)
    return _at_rest_mm(model, fit_in_studio(model, sitting)) - own.mean_mm


def _expression_modes(units_mm: Floats, smiles_mm: Floats | None) -> Floats:
    """A smile, an open jaw, and then the ways in which faces depart from those."""
    names = list(template().expression_names)
    smile_mm = units_mm[..., names.index("mouthSmileLeft")] + units_mm[..., names.index("mouthSmileRight")]
    others_mm = np.delete(units_mm, names.index("jawOpen"), axis=-1)
    if smiles_mm is not None:
        smiles_mm = np.concatenate([smiles_mm, mirrored(smiles_mm)], axis=-1)
        smile_mm = smiles_mm.mean(axis=-1)
        varied_mm = (smiles_mm - smile_mm[..., None]) / np.sqrt(smiles_mm.shape[-1])
        others_mm = np.concatenate([0.8 * others_mm, varied_mm], axis=-1)
    # The neck's posture changes from picture to picture as an expression does.
    bend = np.interp(template().vertices_mm[:, 1] - 0.6 * template().vertices_mm[:, 2], [-190, -100], [1, 0])
    bend *= np.interp(template().vertices_mm[:, 2], [-20, 5], [1, 0])
    posture_mm = bend[:, None, None] * np.array([[12, 0], [0, 0], [0, 20]])
    leading_mm = np.stack([smile_mm, 0.5 * units_mm[..., names.index("jawOpen")]], axis=-1)
    return np.concatenate(
        [leading_mm, principal_modes(np.concatenate([others_mm, posture_mm], -1), EXPRESSION_MODES - 2)],
        -1,
        dtype=np.float32,
    )
