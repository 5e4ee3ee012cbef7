import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from lineament.validation import metrics
from lineament.validation.metrics import Tally
from lineament.validation.summarise import summarise_likelihood

scores_of_a_kind = st.lists(st.integers(-5, 5), min_size=1, max_size=30)


def convex_hull_eer(tally):
    """As bob.measure gives it, and so as the published figures are."""
    corners = metrics.pool_adjacent_violators(tally)[1]
    return metrics._crossing(tally.fmr[corners], tally.fnmr[corners])


def joined(same, different):
    return np.r_[same, different].astype(float), np.r_[np.ones(len(same), bool), np.zeros(len(different), bool)]


def test_bob_s_published_values(shared_data):
    scores, mated = joined(
        *(np.loadtxt(shared_data / f"scores/bob/nonsep-{kind}.txt") for kind in ("positives", "negatives"))
    )
    assert convex_hull_eer(Tally.of(scores, mated)) == pytest.approx(0.116364, abs=1e-6)
    assert metrics.cllr(scores / np.log(10), mated) == pytest.approx(3.61833, abs=1e-5)
    assert metrics.cllr_min(Tally.of(scores, mated)) == pytest.approx(0.403062, abs=1e-6)


@pytest.mark.parametrize(("matcher", "eer", "cllr_min"), [("C", 0.043207, 0.155749), ("G", 0.056513, 0.198998)])
def test_bssr1(shared_data, matcher, eer, cllr_min):
    scores = np.loadtxt(
        shared_data / f"scores/bssr1/face-{matcher}.csv.gz", delimiter=",", skiprows=1, usecols=range(1, 518)
    )
    tally = Tally.of(scores.ravel(), np.eye(517, dtype=bool).ravel())
    assert convex_hull_eer(tally) == pytest.approx(eer, abs=1e-6)
    assert metrics.cllr_min(tally) == pytest.approx(cllr_min, abs=1e-6)


def test_nfi(shared_data):
    lrs, mated = joined(*(np.loadtxt(shared_data / f"scores/nfi/LLR_{kind}.csv") for kind in ("KM", "KNM")))
    figures = summarise_likelihood(lrs, mated)
    assert (figures.cllr, figures.cllr_min) == pytest.approx((0.648787, 0.474572), abs=1e-6)
    assert convex_hull_eer(Tally.of(lrs, mated)) == pytest.approx(0.138332, abs=1e-6)


def test_two_normal_distributions_give_their_theoretical_rates():
    rng = np.random.default_rng(0)
    tally = Tally.of(*joined(rng.normal(2, 1, 200_000), rng.normal(0, 1, 200_000)))
    measured = {name: metric(tally) for name, metric in metrics.METRICS.items()}
    expected = {"auc": 0.9214, "eer": 0.1587, "cohens_d": 2, "fmr_at_fnmr_1": 0.6279, "fnmr_at_fmr_1": 0.6279}
    assert measured == pytest.approx(expected, abs=0.008)


def test_a_missing_score_is_an_error_and_never_a_correct_rejection():
    tally = Tally.of(*joined([5, 5, 5, np.nan], [0, 0, 9, np.nan, np.nan, np.nan]))
    assert tally.fnmr.min() == 0.25
    assert metrics.eer(tally) == pytest.approx(1 / 3)


def test_a_withheld_lr_counts_as_one():
    assert metrics.cllr(*joined([np.nan], [np.nan])) == 1


@settings(derandomize=True, deadline=None)
@given(scores_of_a_kind, scores_of_a_kind)
def test_properties(same, different):
    scores, mated = joined(same, different)
    tally = Tally.of(scores, mated)
    assert metrics.auc(tally) == pytest.approx(roc_auc_score(mated, scores))
    assert convex_hull_eer(tally) <= metrics.eer(tally) + 1e-9
    assert metrics.cllr_min(tally) <= min(1, metrics.cllr(scores, mated)) + 1e-9
    assert metrics.eer(Tally.of(np.exp(scores), mated)) == pytest.approx(metrics.eer(tally))
