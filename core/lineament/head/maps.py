"""Sampling and filling of images and texture maps."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb

REMAP_ROW = 4096  # OpenCV takes no list longer than 32,767, so long ones are folded


def sample(image: np.ndarray, points_px: Floats, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
    """Bilinear values at points of any shape."""
    flat = np.ascontiguousarray(points_px[..., :2], np.float32).reshape(-1, 2)
    count = len(flat)
    if points_px.ndim == 3 and count:
        grid = flat.reshape(*points_px.shape[:2], 2)
    else:
        grid = np.r_[flat, np.zeros((REMAP_ROW - count % REMAP_ROW, 2), np.float32)].reshape(-1, REMAP_ROW, 2)
    values = cv2.remap(image, grid, None, cv2.INTER_LINEAR, borderMode=border)
    return values.reshape(-1, *image.shape[2:])[:count].reshape(*points_px.shape[:-1], *image.shape[2:])


def sample_texture(texture: np.ndarray, uv: Floats) -> np.ndarray:
    return sample(texture, uv * len(texture) - 0.5)


def to_bytes(colours: Floats) -> Rgb:
    return np.clip(colours + 0.5, 0, 255).astype(np.uint8)


def pixel_grid(size_px: int) -> Floats:
    """Each pixel's own x and y."""
    return np.dstack(np.meshgrid(*[np.arange(size_px, dtype=np.float32)] * 2))


def resized(image: np.ndarray, size_px: int) -> np.ndarray:
    interpolation = cv2.INTER_AREA if size_px < len(image) else cv2.INTER_LINEAR
    return cv2.resize(image, (size_px, size_px), interpolation=interpolation)


def blurred(image: Floats, sigma_px: float) -> Floats:
    return cv2.GaussianBlur(image, (0, 0), sigma_px)


def fill_in(values: Floats, known: Floats) -> Floats:
    """Spreads a square colour image smoothly into where `known` falls from 1 to 0 (push-pull)."""
    return _spread((values * known[..., None]).astype(np.float32), known.astype(np.float32))


def _spread(weighted: Floats, known: Floats) -> Floats:
    if len(known) <= 2:
        return np.full_like(weighted, weighted.sum(axis=(0, 1)) / (known.sum() + 1e-9))
    coarse_weighted, coarse_known = cv2.pyrDown(weighted), cv2.pyrDown(known)
    gain = np.minimum(2, 1 / (coarse_known + 1e-9))
    coarse = _spread(coarse_weighted * gain[..., None], coarse_known * gain)
    return weighted + (1 - known[..., None]) * cv2.pyrUp(coarse, dstsize=known.shape[::-1])


def ramp(values: Floats, zero_at: float, one_at: float) -> Floats:
    return np.clip((values - np.float32(zero_at)) / np.float32(one_at - zero_at), 0, 1)
