"""Names for some of the 468 landmarks that faces and heads share."""

import numpy as np

from lineament.base.arrays import Floats

# MediaPipe's landmark numbers. Left and right are the image's.
LEFT_EYE, RIGHT_EYE = [33, 133, 159, 145], [263, 362, 386, 374]
NOSE_TIP, LEFT_MOUTH, RIGHT_MOUTH = 1, 61, 291
FIVE_POINT_LANDMARKS = LEFT_EYE, RIGHT_EYE, [NOSE_TIP], [LEFT_MOUTH], [RIGHT_MOUTH]


def five_points_of(landmarks: Floats) -> Floats:
    """From the 468 landmarks, in two dimensions or three."""
    return np.array([landmarks[group].mean(0) for group in FIVE_POINT_LANDMARKS])
