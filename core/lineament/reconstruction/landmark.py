"""Landmark fit, after EOS (Huber et al. 2016): shape and expression from landmarks and the outline."""

from lineament.base.threads import one_blas_thread
from lineament.head.model import head_model
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import Sitting, fit_head
from lineament.reconstruction.shape import Shape


@one_blas_thread()
def fit_shape_to_landmarks(sitting: Sitting, progress: Progress = SILENT) -> Shape:
    return Shape(head_model(), fit_head(head_model(), sitting, progress))
