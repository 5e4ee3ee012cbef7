"""A small network that gives a second opinion on a proposed face. The landmarker's own fails on blurred faces."""

from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import load_file

from lineament.arrays import Floats, Rgb
from lineament.face.crop import square_transform, warp
from lineament.face.detector import Proposal
from lineament_resources import RESOURCES

WEIGHTS_FILE = RESOURCES / "verifier.safetensors"
GLIMPSE_PX, MARGIN = 31, 1.15
WIDTHS = (24, 48, 64, 64)  # 3 x 3 convolutions of stride 2, down to one pixel


def glimpse(pixels: Rgb, proposal: Proposal) -> Rgb:
    transform = square_transform(proposal.centre_px, proposal.side_px * MARGIN, proposal.roll_rad, GLIMPSE_PX)
    return warp(pixels, transform, GLIMPSE_PX, cv2.BORDER_REPLICATE)


def standardised(glimpses: Rgb) -> Floats:
    centred = glimpses - glimpses.mean(axis=(-3, -2), keepdims=True, dtype=np.float32)
    return centred / (centred.std(axis=(-3, -2, -1), keepdims=True) + 3)


def face_log_odds(pixels: Rgb, proposal: Proposal) -> float:
    """In NumPy, so that finding faces need not wait for torch."""
    weights, seen = _weights(), glimpse(pixels, proposal)
    features = standardised(np.stack([seen, seen[:, ::-1]]))
    for layer in range(len(WIDTHS)):
        windows = sliding_window_view(features, (3, 3), axis=(1, 2))[:, ::2, ::2]
        features = np.tensordot(windows, weights[f"{layer}.weight"], ((3, 4, 5), (1, 2, 3))) + weights[f"{layer}.bias"]
        features = np.maximum(features, 0)
    return float(np.mean(features.reshape(2, -1) @ weights["last.weight"].T + weights["last.bias"]))


@cache
def _weights() -> dict[str, Floats]:
    return load_file(WEIGHTS_FILE)
