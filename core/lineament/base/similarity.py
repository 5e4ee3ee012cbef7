"""Maps of the plane that turn, scale and shift, as the 2 x 3 matrices that OpenCV takes."""

import numpy as np

from lineament.base.arrays import Floats


def similarity_of(factor: complex, shift_px: complex) -> Floats:
    """Takes the point x + iy to factor * (x + iy) + shift."""
    return np.array([[factor.real, -factor.imag, shift_px.real], [factor.imag, factor.real, shift_px.imag]])


def scale_of(similarity: Floats) -> float:
    return float(np.hypot(*similarity[0, :2]))
