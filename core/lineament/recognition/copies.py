"""Recognises a probe that is the mugshot itself: copied, cropped, scaled, mirrored, recoloured or degraded."""

import cv2
import numpy as np

from lineament.arrays import Bools, Floats, Rgb
from lineament.recognition.alignment import Framed

PRINT_PX = 64
CROP_TO_PRINT = np.array([[0.44, 0, -1.28], [0, 0.44, 2.0]])
INSIDE = np.s_[9:-9, 13:-13]
SCREENING = 0.86
SAME_PICTURE = {11: 0.915, 17: 0.95, 30: 0.965}  # likeness, by the probe's eye distance: noise lowers a small copy's
BLURS_PX = (0.5, 1.0, 1.5, 2.2)


def fingerprint(face: Framed) -> Rgb:
    return cv2.cvtColor(face.crop(PRINT_PX, CROP_TO_PRINT), cv2.COLOR_RGB2GRAY)


def are_copies(references: Rgb, probes: Rgb, eye_distances_px: Floats) -> Bools:
    """Takes stacks of fingerprints. One product of coarse patterns picks the few pairs that need a close look."""
    coarse = np.array([_coarse(image) for image in references])
    copies = np.zeros((len(references), len(probes)), bool)
    least = np.interp(eye_distances_px, list(SAME_PICTURE), list(SAME_PICTURE.values()))
    for turned in (probes, probes[..., ::-1]):
        for row, column in np.argwhere(coarse @ np.array([_coarse(image) for image in turned]).T > SCREENING):
            copies[row, column] |= likeness(references[row], turned[column]) > least[column]
    return copies


def likeness(reference: Rgb, probe: Rgb) -> float:
    """The correlation of their detail, once they are laid exactly on each other and are equally blurred."""
    movement = np.eye(2, 3, dtype=np.float32)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4)
    inside = np.zeros((PRINT_PX, PRINT_PX), np.uint8)
    inside[INSIDE] = 1
    try:
        cv2.findTransformECC(
            _detail(reference, 1.2, 4), _detail(probe, 0.8, 4), movement, cv2.MOTION_AFFINE, stop, inside, 1
        )
    except cv2.error:  # it gives up on unrelated pictures
        return 0.0
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    laid = cv2.warpAffine(
        np.ascontiguousarray(probe), movement, inside.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    pairs = [(blur, BLURS_PX[0]) for blur in BLURS_PX] + [(BLURS_PX[0], blur) for blur in BLURS_PX[1:]]
    return max(float(_pattern(reference, one) @ _pattern(laid, other)) for one, other in pairs)


def _detail(image: Rgb, fine_px: float, broad_px: float) -> Floats:
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), fine_px)
    return np.asarray(smooth - cv2.GaussianBlur(smooth, (0, 0), broad_px))


def _pattern(image: Rgb, blur_px: float) -> Floats:
    return _unit(_detail(image, float(np.hypot(blur_px, 0.8)), 2.5)[INSIDE])


def _coarse(image: Rgb) -> Floats:
    return _unit(_detail(image, 2.0, 4.0)[INSIDE][::3, ::3].astype(float))


def _unit(values: Floats) -> Floats:
    centred = values.ravel() - values.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + 1e-6))
