"""Recognises a probe that is the mugshot itself: copied, cropped, scaled, mirrored, recoloured or degraded."""

import cv2
import numpy as np

from lineament.base.arrays import Bools, Floats, Rgb

PRINT_PX = 64
INSIDE = np.s_[8:-3, 10:-10]
BANDS = 3  # brows and eyes, nose, mouth and chin
SCREENING = 0.84
# The least likeness of a copy, by the blur in px that makes the two alike: noise lowers that of a poor copy.
# Set on London's train people, between their degraded copies and their second photographs from the same sitting.
SAME_PICTURE = {0.5: 0.965, 1.0: 0.945, 1.5: 0.89, 2.2: 0.86}


def fingerprint(crop: Rgb) -> Rgb:
    return cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (PRINT_PX, PRINT_PX), interpolation=cv2.INTER_AREA)


def are_copies(references: Rgb, probes: Rgb) -> Bools:
    """Takes stacks of fingerprints. One product of coarse patterns picks the few pairs that need a close look."""
    coarse = np.array([_coarse(image) for image in references])
    copies = np.zeros((len(references), len(probes)), bool)
    for turned in (probes, probes[..., ::-1]):
        for row, column in np.argwhere(coarse @ np.array([_coarse(image) for image in turned]).T > SCREENING):
            copies[row, column] |= _is_copy(references[row], turned[column])
    return copies


def _is_copy(reference: Rgb, probe: Rgb) -> bool:
    """Lays them exactly on each other, blurs them equally, and correlates their detail.

    A copy agrees in every band of the face. A second photograph, or a stranger in the same sunglasses, differs in one.
    """
    movement = np.eye(2, 3, dtype=np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4)
    inside = np.zeros((PRINT_PX, PRINT_PX), np.uint8)
    inside[INSIDE] = 1
    try:
        cv2.findTransformECC(
            _detail(reference, 1.2, 4), _detail(probe, 0.8, 4), movement, cv2.MOTION_AFFINE, stop, inside, 1
        )
    except cv2.error:  # it gives up on unrelated pictures
        return False
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    laid = cv2.warpAffine(
        np.ascontiguousarray(probe), movement, inside.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    least_px, *others_px = SAME_PICTURE
    blurs_px = [(blur_px, least_px) for blur_px in SAME_PICTURE] + [(least_px, blur_px) for blur_px in others_px]
    patterns = {(one, other): (_pattern(reference, one), _pattern(laid, other)) for one, other in blurs_px}
    best_px = max(patterns, key=lambda blur_px: _correlation(*patterns[blur_px]))
    bands = (np.array_split(pattern, BANDS) for pattern in patterns[best_px])
    return min(map(_correlation, *bands)) > SAME_PICTURE[max(best_px)]


def _correlation(first: Floats, second: Floats) -> float:
    return float(_unit(first) @ _unit(second))


def _detail(image: Rgb, fine_px: float, broad_px: float) -> Floats:
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), fine_px)
    return np.asarray(smooth - cv2.GaussianBlur(smooth, (0, 0), broad_px))


def _pattern(image: Rgb, blur_px: float) -> Floats:
    return _detail(image, float(np.hypot(blur_px, 0.8)), 2.5)[INSIDE]


def _coarse(image: Rgb) -> Floats:
    return _unit(_detail(image, 2.0, 4.0)[INSIDE][::3, ::3].astype(float))


def _unit(values: Floats) -> Floats:
    centred = values.ravel() - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))
