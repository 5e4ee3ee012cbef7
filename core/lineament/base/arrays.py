"""Names for the kinds of array that pass between steps. OpenCV's stubs lose the element type, so these tell readers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[np.bool_]
Rgb = NDArray[Any]  # height x width x 3, uint8
