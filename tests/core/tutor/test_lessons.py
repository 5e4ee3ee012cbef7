import re
from typing import get_args

import numpy as np
import pytest

from lineament.base.pose import Pose
from lineament.head.camera import Camera
from lineament.head.model import head_model
from lineament.simulation.people import invent_identity
from lineament.tutor.lessons import Figure, lessons
from lineament.tutor.odds import Odds


def test_each_figure_has_a_lesson_with_one_right_answer():
    assert tuple(lesson.figure for lesson in lessons()) == get_args(Figure)
    assert all(sum(option.right for option in lesson.question.options) == 1 for lesson in lessons())


def test_no_lesson_speaks_of_matching_or_offers_an_overlay():
    assert not re.search(r"match|identif|overla[yi]|superimpos|\bwipe|blink", repr(lessons()), re.IGNORECASE)


@pytest.mark.parametrize(("others", "lr", "posterior"), [(10_000, 1000, 1 / 11), (1, 1, 0.5), (10, 5000, 500 / 501)])
def test_the_counts_follow_bayes_rule(others, lr, posterior):
    assert Odds(others, lr).posterior == pytest.approx(posterior)


def test_the_fallacy_is_right_only_at_even_odds():
    assert Odds(1, 100).fallacy == pytest.approx(Odds(1, 100).posterior)
    assert Odds(2, 100).fallacy > Odds(2, 100).posterior


def test_distance_changes_proportions_as_much_as_identity_does():
    """The perspective lesson's claim, for the width of the nose against that of the face."""
    model, rng = head_model(), np.random.default_rng(0)
    people_mm = [model.landmarker.anchors.on(model.vertices(invent_identity(rng))) for _ in range(60)]

    def proportions(distance_mm):
        x = Camera.facing(Pose(), 500, distance_mm=distance_mm).project(np.array(people_mm))[..., 0]
        return (x[:, 358] - x[:, 129]) / (x[:, 454] - x[:, 234])

    far, near = proportions(3000), proportions(300)
    assert (near - far).mean() > np.abs(np.diff(far)).mean()
