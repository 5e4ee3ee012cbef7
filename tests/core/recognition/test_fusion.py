import numpy as np
import pytest

from lineament.errors import LineamentError
from lineament.recognition.fusion import FUSION_RULES, Fusion, fit_fusion
from lineament.validation.metrics import Tally, eer


def test_the_paper_s_equations():
    scores = np.array([0.8, 0.6])
    assert Fusion("average").fuse(scores) == pytest.approx(0.7)
    assert Fusion("bayesian").fuse(scores) == pytest.approx(0.48 / (0.48 + 0.08))
    assert Fusion("pcc", (3, 1)).fuse(scores) == pytest.approx(0.75)


def test_learned_rules_play_down_a_useless_system():
    rng = np.random.default_rng(0)
    mated = rng.random(4000) < 0.2
    scores = 0.4 + 0.05 * (rng.normal(size=(4000, 3)) + 2 * mated[:, None] * [1, 1, 0])
    errors = {rule: eer(Tally.of(fit_fusion(rule, scores, mated).fuse(scores), mated)) for rule in FUSION_RULES}
    assert max(errors["pcc"], errors["perceptron"]) < 0.1 < min(errors["average"], errors["bayesian"]) < 0.15


def test_an_unknown_rule_is_refused():
    with pytest.raises(LineamentError, match="not a fusion rule"):
        Fusion("vote")
