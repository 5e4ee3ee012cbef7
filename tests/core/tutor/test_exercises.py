from dataclasses import astuple, replace

import numpy as np
import pytest

from lineament.head.texels import texels
from lineament.simulation.people import TEXELS
from lineament.tutor.exercises import make_exercise
from lineament.tutor.features import FEATURES, chief_differences
from lineament.tutor.feedback import explanation, outcome
from lineament.tutor.pictures import true_head
from lineament.tutor.plans import LEVELS, plan_exercise
from lineament.tutor.record import Answer
from lineament.tutor.setups import CUSTODY, Person

COUNT = 3000
CHANCE = 4 / COUNT**0.5  # four standard errors of a correlation


def numbers_in(value):
    return [number for part in value for number in numbers_in(part)] if isinstance(value, tuple) else [value]


@pytest.mark.parametrize("level", LEVELS)
def test_neither_the_circumstances_nor_the_earlier_answers_predict_the_answer(level):
    plans = [plan_exercise(number, level) for number in range(1, COUNT + 1)]
    same = np.array([plan.same for plan in plans], float)
    mugshot, footage = (
        np.array([numbers_in(astuple(getattr(plan, part))) for plan in plans], float) for part in ("mugshot", "footage")
    )
    alikeness = np.abs(mugshot - footage[:, : mugshot.shape[1]])  # of the shirts, the walls, the light and so on
    earlier = np.transpose([np.roll(same, lag) for lag in (1, 2, 3)])
    other_levels = [[plan_exercise(plan.number, other).same for other in LEVELS if other != level] for plan in plans]
    cues = np.c_[mugshot, footage, alikeness, earlier, other_levels, [plan.person.seed % 2 for plan in plans]]
    assert abs(same.mean() - 0.5) < CHANCE / 2
    assert np.abs(np.corrcoef(same, cues.T)[0, 1:]).max() < CHANCE


def test_the_answer_changes_the_person_and_nothing_else():
    plan = plan_exercise(7, "clear")
    same, different = (make_exercise(replace(plan, same=answer)) for answer in (True, False))
    assert np.array_equal(same.reference, different.reference)
    assert np.array_equal(same.probe, different.alternative) and np.array_equal(same.alternative, different.probe)
    gap, side = np.abs(same.probe.astype(int) - different.probe), len(same.probe)
    assert gap[: side // 2, : side // 10].max() == 0  # the wall, down to the sensor's noise
    assert gap[-side // 25 :, side // 3 : -side // 3].mean() < 3  # the shirt
    assert gap[side // 3 : -side // 3, side // 3 : -side // 3].mean() > 3


def test_a_look_alike_has_the_persons_hair_skin_and_eyes_and_differs_in_brows_and_moles():
    plan, grid = plan_exercise(3, "cctv"), texels(TEXELS)
    in_custody = true_head(plan.person, plan.mugshot).texture
    filmed, look_alike = (true_head(who, plan.footage.occasion).texture for who in (plan.person, plan.look_alike))
    differs, hair = (filmed != look_alike).any(-1), grid.above_hairline_mm > 20
    assert 0 < differs.mean() < 0.03 and not differs[hair].any()
    assert (in_custody != filmed).any(-1)[grid.face > 0.9].mean() > 0.7  # nor does one person's grain repeat


@pytest.mark.parametrize(
    ("field", "feature"),
    [("jaw_width_mm", "jaw width"), ("nose_projection_mm", "nose projection"), ("chin_height_mm", "chin height")],
)
def test_a_shape_slider_moves_its_own_feature_and_feedback_names_it(field, feature):
    plain, changed = true_head(Person()), true_head(Person(**{field: 6}))
    moves_mm = {name: each.of(changed.landmarks_mm - plain.landmarks_mm) for name, each in FEATURES.items()}
    assert moves_mm == pytest.approx(dict.fromkeys(FEATURES, 0) | {feature: 6}, abs=0.01)
    assert chief_differences(plain, changed)[0] == FEATURES[feature].more
    assert chief_differences(changed, plain)[0] == FEATURES[feature].less


def test_features_are_lengths_of_a_plausible_size():
    landmarks_mm = true_head(Person(), CUSTODY).landmarks_mm
    assert all(4 < feature.of(landmarks_mm) < 170 for feature in FEATURES.values())


@pytest.mark.parametrize(
    ("same", "verdict", "opening"),
    [
        (True, "same", "Right: it is the same person."),
        (False, "different", "Right: they are different people."),
        (True, "different", "Wrong: it is the same person."),
        (False, "same", "Wrong: they are different people. In a case"),
        (False, "inconclusive", "Inconclusive is a proper result"),
    ],
)
def test_feedback_gives_the_truth(same, verdict, opening):
    assert outcome(Answer(1, "cctv", same, verdict, None, "")).startswith(opening)
    assert "has a, b and c" in explanation(replace(plan_exercise(1, "cctv"), same=same), "abc")
