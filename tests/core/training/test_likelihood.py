from dataclasses import replace

import numpy as np
import pytest

from lineament.errors import LineamentError
from lineament.recognition.calibration import Calibration
from lineament.recognition.elub import elub
from lineament.recognition.fusion import FUSION_RULES, Fusion
from lineament.recognition.measures import Measures, Pairs
from lineament.recognition.misleading import error_rate_sentence
from lineament.recognition.result import SCORING_VERSION
from lineament.training.bands import quality_bands
from lineament.training.likelihood import Trial, cross_validated, fit_calibration, limits_of
from lineament.validation.summarise import summarise_likelihood

PEOPLE = np.arange(120), np.arange(120).repeat(6)
MATED = np.equal.outer(*PEOPLE)
INFORMATION = np.resize([0.5, 1.0], len(PEOPLE[1]))


def made_up_trial(seed, separation=3.0):
    """Scores are normal, and they tell people apart half as well in probes with half the information."""
    rng = np.random.default_rng(seed)
    scores = 0.4 + 0.02 * (rng.normal(size=MATED.shape) + MATED * separation * INFORMATION)
    references, probes = (
        Measures(np.full(len(side), 20), *np.zeros((len(Measures._fields) - 1, len(side)))) for side in PEOPLE
    )
    pairs = Pairs(
        scores[..., None].repeat(5, -1),
        np.zeros_like(MATED),
        rng.random((120, 120)),
        references._replace(information=np.ones(120), photographs=np.ones(120)),
        probes._replace(information=INFORMATION, frames=np.ones(len(INFORMATION))),
    )
    return Trial(pairs, PEOPLE)


def blank(trial, rule="average"):
    fields = "made up", "made-up", True, 120, "basic", {}, Fusion(rule), {}, 0, (0, 0), limits_of([trial])
    return Calibration(*fields, scoring_version=SCORING_VERSION)


def with_information(pairs, information):
    return replace(pairs, probes=pairs.probes._replace(information=np.full(len(INFORMATION), information)))


@pytest.mark.parametrize("rule", FUSION_RULES)
def test_the_true_lr_is_recovered_for_each_quality(rule):
    trial, unseen = made_up_trial(0), made_up_trial(1).pairs
    calibration = fit_calibration(blank(trial, rule), [trial])
    gaps = 3 * INFORMATION
    true = (gaps * (unseen.scores[..., 0] - 0.4) / 0.02 - gaps**2 / 2) / np.log(10)
    assert np.abs(calibration.log10_lrs(unseen) - true.clip(*calibration.log10_lr_bounds)).mean() < 0.15
    assert Calibration.from_json(calibration.to_json(), "it") == calibration


def test_cross_validation_is_well_calibrated():
    trial = made_up_trial(0)
    figures = summarise_likelihood(cross_validated(blank(trial), [trial])[0].ravel(), MATED.ravel())
    assert figures.withheld == 0
    assert figures.cllr < figures.cllr_min + 0.03


def test_scores_that_run_backward_give_no_calibration():
    trial = made_up_trial(0, separation=-1)
    with pytest.raises(LineamentError, match="do not tell its people apart"):
        fit_calibration(blank(trial), [trial])


def test_look_alikes_are_the_people_with_the_nearest_mugshots():
    resemblance = -np.abs(np.subtract.outer(PEOPLE[0], PEOPLE[0])).astype(float)
    trial = Trial(replace(made_up_trial(0).pairs, resemblance=resemblance), tuple(side + 500 for side in PEOPLE))
    assert set(PEOPLE[1][trial.look_alikes[0]]) == set(range(1, 11))


def test_elub_allows_no_more_than_the_number_of_pairs_can_show():
    mated = np.arange(1100) < 100
    assert elub(np.where(mated, 9.0, -9.0), mated) == pytest.approx((-2, 3), abs=0.02)
    assert elub(np.where(mated, -9.0, 9.0), mated) == (0, 0)


def test_the_number_of_people_bounds_both_sides_alike():
    trial = made_up_trial(0, separation=12)
    assert fit_calibration(blank(trial), [trial]).log10_lr_bounds == (-2.08, 2.08)  # 120 people


def test_no_picture_is_too_good_and_one_that_shows_nothing_says_nothing():
    trial = made_up_trial(0)
    calibration = fit_calibration(blank(trial), [trial])
    best, better = (calibration.log10_lrs(with_information(trial.pairs, value)) for value in (1.0, 1.4))
    assert np.array_equal(best, better)
    assert np.isnan(calibration.log10_lrs(with_information(trial.pairs, 0.01))).all()
    assert np.abs(replace(calibration, limits=()).log10_lrs(with_information(trial.pairs, 0.01))).max() < 0.1


def test_the_error_rate_is_that_of_look_alikes_in_pictures_of_the_same_quality(made_up):
    trial = made_up_trial(0)
    [log10_lrs] = cross_validated(blank(trial), [trial])
    validation = replace(made_up.validation(), bands=quality_bands([trial], [log10_lrs]))
    for information in 0.5, 1.0:
        rate = np.mean(log10_lrs[trial.look_alikes & (information == INFORMATION)] >= 1)
        sentence = error_rate_sentence(validation, information + 0.05, 1.5)
        assert f"{100 * rate:.2g}% of pairs of look-alikes wrongly got a ratio of 10 or more" in sentence
        assert "120 people, none of them on real CCTV" in sentence
    assert "pairs of one person wrongly got a ratio below 1" in error_rate_sentence(validation, 1.0, -0.3)
    assert error_rate_sentence(validation, 1.0, None) is None


def test_an_error_that_was_never_seen_is_not_called_impossible():
    trial = made_up_trial(0, separation=12)
    for band in quality_bands([trial], cross_validated(blank(trial), [trial])):
        never = band.look_alikes_from[-1]
        assert (never.value, never.high) == (0, pytest.approx(3 / band.people))
