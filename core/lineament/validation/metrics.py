"""Error rates of scores, and the cost of likelihood ratios. A missing score is NaN and counts as an error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from lineament.base.arrays import Bools, Floats, Ints

STRINGENT_RATE = 0.01


@dataclass(frozen=True, eq=False)
class Tally:
    """How many pairs of each kind lie at each distinct score, in rising order. Resamples may be stacked in rows."""

    levels: Floats
    mated: Floats
    nonmated: Floats

    @classmethod
    def of(cls, scores: Floats, mated: Bools) -> "Tally":
        scores = np.where(np.isnan(scores), -np.inf, scores)
        levels, counts = np.unique(scores, return_counts=True)
        mated_counts = np.bincount(np.searchsorted(levels, scores[mated]), minlength=len(levels))
        return cls(levels, mated_counts.astype(float), (counts - mated_counts).astype(float))

    @cached_property
    def fmr(self) -> Floats:
        """With each level as the threshold, and last with one that nothing reaches. A different-person pair with
        no score is left out, so that failing cannot lower the rate."""
        accepted = self._accepted(self.nonmated)
        return accepted / accepted[..., :1].clip(min=1)

    @cached_property
    def fnmr(self) -> Floats:
        """A same-person pair with no score is an error at every threshold."""
        return 1 - self._accepted(self.mated) / self.mated.sum(-1, keepdims=True).clip(min=1)

    def _accepted(self, counts: Floats) -> Floats:
        scored = np.where(np.isneginf(self.levels), 0, counts)
        return np.concatenate([scored[..., ::-1].cumsum(-1)[..., ::-1], np.zeros((*scored.shape[:-1], 1))], -1)


def auc(tally: Tally) -> Floats:
    return np.asarray(-np.trapezoid(1 - tally.fnmr, tally.fmr))


def eer(tally: Tally) -> Floats:
    """Where the measured curve, joined by straight lines, has equal errors."""
    return _crossing(tally.fmr, tally.fnmr)


def fmr_at_fnmr(tally: Tally, rate: float = STRINGENT_RATE) -> Floats:
    return np.asarray(np.min(tally.fmr, -1, where=tally.fnmr <= rate + 1e-12, initial=1))


def fnmr_at_fmr(tally: Tally, rate: float = STRINGENT_RATE) -> Floats:
    return np.asarray(np.min(tally.fnmr, -1, where=tally.fmr <= rate + 1e-12, initial=1))


def cohens_d(tally: Tally) -> Floats:
    """Over the pairs that have a score, with the two kinds' variances given equal weight."""
    scored = np.isfinite(tally.levels)
    levels, kinds = (
        tally.levels[scored].astype(float),
        np.array([tally.mated[..., scored], tally.nonmated[..., scored]]),
    )
    shares = kinds / kinds.sum(-1, keepdims=True).clip(min=1)
    means = shares @ levels
    spread = np.sqrt(((shares @ levels**2 - means**2).mean(0)).clip(min=0))
    return np.asarray((means[0] - means[1]) / np.where(spread > 1e-7, spread, np.inf))


METRICS = {"auc": auc, "eer": eer, "cohens_d": cohens_d, "fmr_at_fnmr_1": fmr_at_fnmr, "fnmr_at_fmr_1": fnmr_at_fmr}


def cllr(log10_lrs: Floats, mated: Bools) -> float:
    """Brümmer and du Preez 2006. A withheld LR counts as 1."""
    log2_lrs = np.nan_to_num(log10_lrs) * np.log2(10)
    return float(np.logaddexp2(0, -log2_lrs[mated]).mean() + np.logaddexp2(0, log2_lrs[~mated]).mean()) / 2


def cllr_min(tally: Tally) -> float:
    """Cllr after the best order-preserving calibration."""
    posterior = pool_adjacent_violators(tally)[0]
    mated_cost = tally.mated @ np.log2(posterior.clip(min=1e-300)) / tally.mated.sum()
    nonmated_cost = tally.nonmated @ np.log2((1 - posterior).clip(min=1e-300)) / tally.nonmated.sum()
    return float(-(mated_cost + nonmated_cost) / 2)


def correlations(scores: Floats) -> Floats:
    """Pearson's coefficient between the columns, over the rows that have every score."""
    complete = scores[np.isfinite(scores).all(1)]
    if len(complete) < 2:
        return np.eye(scores.shape[1])
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.nan_to_num(np.corrcoef(complete.T)))


def pool_adjacent_violators(tally: Tally) -> tuple[Floats, Ints]:
    """The rising probability of "mated" at each level under even odds, and the levels at which it steps."""
    mated, nonmated = tally.mated / tally.mated.sum(), tally.nonmated / tally.nonmated.sum()
    fit = isotonic_regression(mated / (mated + nonmated), weights=mated + nonmated)
    return fit.x, fit.blocks


def _crossing(fmr: Floats, fnmr: Floats) -> Floats:
    gap = fnmr - fmr  # rises with the threshold
    after = np.argmax(gap >= 0, -1, keepdims=True)
    around = np.concatenate([np.maximum(after - 1, 0), after], -1)
    gaps, rates = (np.take_along_axis(values, around, -1).T for values in (gap, fnmr))
    return np.asarray(rates[1] - (rates[1] - rates[0]) * gaps[1] / np.maximum(gaps[1] - gaps[0], 1e-300))
