"""Hierarchical fit, after HRN (Lei et al. 2023): a coarse head, a deformation map, then a displacement map."""

from dataclasses import replace

import numpy as np

from lineament.base.threads import one_blas_thread
from lineament.head.deformation import with_deformation
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import Sitting, all_constraints
from lineament.reconstruction.fitting.solver import solve
from lineament.reconstruction.regressor import predict_parameters
from lineament.reconstruction.shape import Shape

REGRESSED_SHARE, COARSE_FREEDOM = 0.3, 0.35


@one_blas_thread()
def fit_deformed_shape(start: Shape, sitting: Sitting, progress: Progress = SILENT) -> Shape:
    """The coarse head lies between the photometric fit, `start`, and the regressor's, whose errors differ."""
    between = start.estimate.identity
    if len(sitting.portraits) == 1:  # several photographs measure what the regressor only guesses
        between = between + REGRESSED_SHARE * (predict_parameters(sitting)[0] - between)
    coarse = replace(
        start.model,
        mean_mm=start.model.vertices(between),
        identity_mm=start.model.identity_mm * np.float32(COARSE_FREEDOM),
    )
    model = with_deformation(coarse)
    estimate = replace(start.estimate, identity=np.zeros(model.identity_mm.shape[-1]))
    for _ in progress.each(range(1 if len(sitting.portraits) == 1 else 2), "Fitting the deformation map"):
        estimate = solve(model, estimate, all_constraints(model, sitting, estimate), steps=2)
    return Shape(model, estimate)
