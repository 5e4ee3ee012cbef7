from dataclasses import replace

import numpy as np
import pytest

from lineament.errors import LineamentError
from lineament.recognition.calibration import Calibration
from lineament.recognition.elub import elub
from lineament.recognition.fusion import FUSION_RULES, Fusion
from lineament.recognition.measures import Measures, Pairs
from lineament.training.likelihood import cross_validated, fit_calibration, limits_of, look_alike_pairs
from lineament.validation.summarise import summarise_likelihood

PEOPLE = np.arange(120), np.arange(120).repeat(6)
MATED = np.equal.outer(*PEOPLE)


def made_up_pairs(seed, separation=3.0):
    """Scores are normal, and they tell people apart half as well in small probes."""
    rng = np.random.default_rng(seed)
    sizes_px = np.resize([10.0, 30.0], len(PEOPLE[1]))
    scores = 0.4 + 0.02 * (rng.normal(size=MATED.shape) + MATED * separation * np.where(sizes_px < 20, 0.5, 1))
    references, probes = (Measures(*np.zeros((len(Measures._fields), len(side)))) for side in PEOPLE)
    return Pairs(
        scores[..., None].repeat(5, -1),
        np.zeros(MATED.shape),
        np.zeros_like(MATED),
        rng.random((120, 120)),
        references,
        probes._replace(eye_distance_px=sizes_px),
    )


def blank(pairs, rule="average"):
    return Calibration("made up", "made-up", True, 120, "builtin", {}, Fusion(rule), {}, 0, (0, 0), limits_of(pairs))


@pytest.mark.parametrize("rule", FUSION_RULES)
def test_the_true_lr_is_recovered_for_each_quality(rule):
    pairs, unseen = made_up_pairs(0), made_up_pairs(1)
    calibration = fit_calibration(blank(pairs, rule), pairs, PEOPLE)
    gaps = np.where(unseen.probes.eye_distance_px < 20, 1.5, 3)
    true = (gaps * (unseen.scores[..., 0] - 0.4) / 0.02 - gaps**2 / 2) / np.log(10)
    assert np.abs(calibration.log10_lrs(unseen) - true.clip(*calibration.log10_lr_bounds)).mean() < 0.15
    assert Calibration.from_json(calibration.to_json(), "it") == calibration


def test_cross_validation_is_well_calibrated():
    pairs = made_up_pairs(0)
    figures = summarise_likelihood(cross_validated(blank(pairs), pairs, PEOPLE).ravel(), MATED.ravel())
    assert figures.withheld == 0
    assert figures.cllr < figures.cllr_min + 0.03


def test_scores_that_run_backward_give_no_calibration():
    pairs = made_up_pairs(0, separation=-1)
    with pytest.raises(LineamentError, match="do not tell its people apart"):
        fit_calibration(blank(pairs), pairs, PEOPLE)


def test_look_alikes_are_the_people_with_the_nearest_mugshots():
    pairs = replace(made_up_pairs(0), resemblance=-np.abs(np.subtract.outer(PEOPLE[0], PEOPLE[0])).astype(float))
    assert set(PEOPLE[1][look_alike_pairs(pairs, PEOPLE)[0]]) == set(range(1, 11))


def test_elub_allows_no_more_than_the_number_of_pairs_can_show():
    mated = np.arange(1100) < 100
    assert elub(np.where(mated, 9.0, -9.0), mated) == pytest.approx((-2, 3), abs=0.02)
    assert elub(np.where(mated, -9.0, 9.0), mated) == (0, 0)


def test_a_small_group_whose_members_all_score_high_gets_no_more_high_lrs():
    pairs, group = made_up_pairs(0), np.outer(PEOPLE[0] < 10, PEOPLE[1] < 10)
    pairs = replace(pairs, scores=pairs.scores + 0.04 * group[..., None], look_alike_scores=0.4 + 0.05 * group)
    log10_lrs = fit_calibration(blank(pairs), pairs, PEOPLE).log10_lrs(pairs)
    assert np.mean(log10_lrs[group & ~MATED] >= 1) < 0.025
