"""Refines the model on people photographed from five sides: the mean, the smile, and the landmarker's bias."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lineament.base.arrays import Floats
from lineament.face.landmarker import mirror_landmarks
from lineament.head.deformation import with_deformation
from lineament.head.model import HeadModel, pose_terms
from lineament.head.template import template
from lineament.progress import Progress
from lineament.reconstruction.disagreement import laid_on
from lineament.reconstruction.fitting.fit import (
    Sitting,
    fit_head,
    is_profile,
)
from lineament.reconstruction.fitting.landmarks import landmark_misses_mm
from lineament.reconstruction.fitting.solver import Estimate
from lineament.training.heads.targets import mirrored, principal_modes

MEAN_SHARE = 0.25  # of the way from the scans' mean to the people's, who are few
EXPRESSION_MODES = 30
STUDIO_DISTANCE_MM = 1500.0


@dataclass(frozen=True, eq=False)
class Person:
    """One person's photographs, at rest and smiling."""

    neutral: Sitting  # frontal first
    smiling: Sitting
    weight: float  # evens out the sexes


def refine_model(scans: HeadModel, people: Sequence[Person], progress: Progress) -> HeadModel:
    weights = np.array([person.weight for person in people]) / sum(person.weight for person in people)
    model = replace(scans, expression_mm=_expression_modes(scans.expression_mm, None))
    flexible = with_deformation(model)
    estimates = [
        fit_in_studio(flexible, person.neutral)
        for person in progress.part(0, 0.6).each(people, "Fitting the training people")
    ]
    shapes_mm = np.stack([flexible.vertices(estimate.identity) for estimate in estimates], axis=-1)
    their_mean_mm = laid_on(
        (shapes_mm + mirrored(shapes_mm)) @ weights / 2, scans.mean_mm, template().vertices_mm[:, 2] > -25
    )
    model = replace(
        model,
        mean_mm=scans.mean_mm + MEAN_SHARE * (their_mean_mm - scans.mean_mm),
        landmarker=replace(scans.landmarker, bias_mm=_landmarker_bias_mm(flexible, people, estimates)),
    )
    smiles_mm = [
        _smile_mm(replace(model, mean_mm=shapes_mm[..., index]), scans, person.smiling)
        for index, person in enumerate(progress.part(0.6, 1).each(people, "Fitting their smiles"))
    ]
    model = replace(model, expression_mm=_expression_modes(scans.expression_mm, np.stack(smiles_mm, axis=-1)))
    return with_frontal_smiles(model, scans, people)


def with_frontal_smiles(model: HeadModel, scans: HeadModel, people: Sequence[Person]) -> HeadModel:
    """Makes expression of all that still differs between a person's frontal fits, smiling and at rest."""
    smiles_mm = []
    for person in people:
        at_rest, smiling = (fit_head(model, Sitting(s.portraits[:1])) for s in (person.neutral, person.smiling))
        expression = smiling.views[0].expression.copy()
        expression[2:4] = 0  # the neck's posture
        smiles_mm.append(model.vertices(smiling.identity, expression) - model.vertices(at_rest.identity))
    return replace(model, expression_mm=_expression_modes(scans.expression_mm, np.stack(smiles_mm, axis=-1)))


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


def _landmarker_bias_mm(model: HeadModel, people: Sequence[Person], estimates: Sequence[Estimate]) -> Floats:
    rows, misses = [], []
    for person, estimate in zip(people, estimates, strict=True):
        for portrait, view in zip(person.neutral.portraits, estimate.views, strict=True):
            if not is_profile(view):
                # With no expression: the people are at rest, so what looks like one is the landmarker's doing.
                vertices_mm, pose = model.vertices(estimate.identity), portrait.face.pose
                miss_mm = landmark_misses_mm(model, vertices_mm, portrait.face, view.camera)
                rows += [pose_terms(pose), pose_terms(replace(pose, yaw_deg=-pose.yaw_deg))]
                misses += [miss_mm, miss_mm[mirror_landmarks()] * [-1, 1]]
    return np.stack(misses, axis=-1) @ np.linalg.pinv(np.array(rows)).T


def _smile_mm(own: HeadModel, scans: HeadModel, sitting: Sitting) -> Floats:
    """Fitted as if it were an identity, since every view shares it. A real smile also moves nose and cheeks."""
    moves_mm = np.concatenate([2 * scans.expression_mm, 0.25 * scans.identity_mm], axis=-1)
    model = replace(own, identity_mm=moves_mm, expression_mm=0.5 * own.expression_mm)
    estimate = fit_in_studio(model, sitting)
    return model.vertices(estimate.identity, estimate.views[0].expression) - own.mean_mm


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
    jaw_mm = 0.5 * units_mm[..., names.index("jawOpen")]
    modes_mm = [smile_mm[..., None], jaw_mm[..., None], posture_mm, principal_modes(others_mm, EXPRESSION_MODES - 4)]
    return np.concatenate(modes_mm, axis=-1, dtype=np.float32)
