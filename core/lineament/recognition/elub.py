"""Empirical lower and upper bounds on a likelihood ratio (Vergeer et al. 2016)."""

import numpy as np

from lineament.base.arrays import Bools, Floats

STEP = 0.01


def elub(log10_lrs: Floats, mated: Bools) -> tuple[float, float]:
    """The range of log10 LRs within which acting on them costs less than ignoring them, even after one more
    wholly misleading result of each kind."""
    same, different = np.sort(log10_lrs[mated]), np.sort(log10_lrs[~mated])
    bounds = []
    for direction, extreme in ((-1, log10_lrs.min()), (1, log10_lrs.max())):
        thresholds = direction * np.arange(0, direction * extreme + STEP, STEP)
        missed = (np.searchsorted(same, thresholds, "right") + 1) / (len(same) + 1)
        false = (len(different) - np.searchsorted(different, thresholds, "right") + 1) / (len(different) + 1)
        useful = missed + 10**thresholds * false <= np.minimum(1, 10**thresholds)
        supported = thresholds[np.logical_and.accumulate(useful)]
        bounds.append(round(float(supported[-1]), 2) + 0.0 if len(supported) else 0.0)
    return bounds[0], bounds[1]
