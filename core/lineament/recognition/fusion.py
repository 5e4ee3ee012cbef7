"""Score-level fusion: section 3.4 of La Cava et al. 2025. Scores lie between 0 and 1, one system to a column."""

from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Bools, Floats
from lineament.errors import LineamentError

FUSION_RULES = {
    "average": "Average",
    "bayesian": "Bayesian average",
    "pcc": "PCC-weighted average",
    "perceptron": "Perceptron",
}
LEARNED_RULES = ("pcc", "perceptron")


@dataclass(frozen=True)
class Fusion:
    """A rule that makes one score of the systems' scores."""

    rule: str = "average"
    weights: tuple[float, ...] = ()  # for the learned rules
    bias: float = 0.0

    def __post_init__(self) -> None:
        if self.rule not in FUSION_RULES:
            raise LineamentError(f"'{self.rule}' is not a fusion rule. Choose from {', '.join(FUSION_RULES)}.")

    def fuse(self, scores: Floats) -> Floats:
        scores = np.asarray(scores, float)
        if self.rule == "bayesian":  # equation 4
            mated, nonmated = scores.prod(-1), (1 - scores).prod(-1)
            return np.asarray(mated / np.maximum(mated + nonmated, 1e-300))
        if self.rule == "perceptron":
            return np.asarray((1 + np.tanh((scores @ self.weights + self.bias) / 2)) / 2)
        return np.asarray(np.average(scores, -1, self.weights or None))  # equations 3 and 5

    def linear(self, fused: Floats) -> Floats:
        """Undoes the squashing of the two rules that give a probability, for a calibration to start from."""
        if self.rule not in ("bayesian", "perceptron"):
            return fused
        odds = fused.clip(1e-15, 1 - 1e-15)
        return np.log(odds / (1 - odds))


def fit_fusion(rule: str, scores: Floats, mated: Bools) -> Fusion:
    """Learns the rule's weights, if it has any. `scores` is pairs x systems."""
    scored = np.isfinite(scores).all(1)
    scores, mated = scores[scored], mated[scored]
    if rule in LEARNED_RULES and (mated.all() or not mated.any()):
        raise LineamentError(
            f"The {rule} rule learns from pairs of the same and of different people; one kind is missing."
        )
    if rule == "pcc":
        weights = [max(1e-6, np.corrcoef(column, mated)[0, 1]) for column in scores.T]
        return Fusion(rule, tuple(map(float, weights)))
    if rule == "perceptron":
        return Fusion(rule, *fit_log_odds(scores, mated))
    return Fusion(rule)


def fit_log_odds(
    features: Floats, mated: Bools, pair_weights: Floats | None = None, with_bias: bool = True
) -> tuple[tuple[float, ...], float]:
    """Logistic regression under even prior odds, so that the weights and bias give a natural-log LR.

    `pair_weights` must give each kind of pair the same total.
    """
    from sklearn.linear_model import LogisticRegression

    centre = features.mean(0) if with_bias else np.zeros(features.shape[1])
    spread = np.sqrt(((features - centre) ** 2).mean(0)) + 1e-9
    if pair_weights is None:
        pair_weights = mated.sum() / np.where(mated, mated.sum(), (~mated).sum())
    model = LogisticRegression(C=3, solver="newton-cholesky", fit_intercept=with_bias)
    weights = model.fit((features - centre) / spread, mated, pair_weights).coef_[0] / spread
    return tuple(weights.tolist()), float(model.intercept_[0] - weights @ centre)
