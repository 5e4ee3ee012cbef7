"""Simulated recordings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np

from lineament.base.arrays import Rgb
from lineament.simulation.cctv import CctvCamera, film
from lineament.simulation.codec import X264

CLIP_RATE_HZ = 10
CLIP_FRAMES = 4, 16
COMPRESSION_CRF = 18, 33  # x264's: from hardly visible to blocky
MARGIN = 0.25  # of the picture, on each side, for the head to move in


def write_recording(path: Path, pictures: Iterable[Rgb], rate_hz: int, crf: int = 23) -> Path:
    """H.264, which needs even sides, so a last row or column may go."""
    first = next(pictures := iter(pictures))
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate_hz, X264 | {"crf": str(crf)})
        assert isinstance(stream, av.VideoStream)
        height, width = (length_px // 2 * 2 for length_px in first.shape[:2])
        stream.codec_context.height, stream.codec_context.width = height, width
        for pixels in chain([first], pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels[:height, :width]))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def film_clip(
    path: Path, pixels: Rgb, eye_distance_px: float, wanted_px: float, rng: np.random.Generator, camera: CctvCamera
) -> Path:
    """About a second of someone walking: the picture sways, rolls and nears, and each frame has its own blur and noise.

    The face itself never turns or changes its expression.
    """
    frames = _walking(pixels, int(rng.integers(*CLIP_FRAMES)), rng)
    steady = replace(camera, uneven_light=0.0, jpeg_quality=100)  # `film` would move the light in every frame

    def varied() -> CctvCamera:
        motion_px = rng.uniform(0.5, 2.5) if rng.random() < 0.3 else camera.motion_px
        return replace(steady, blur_px=camera.blur_px * rng.uniform(0.8, 1.3), motion_px=motion_px)

    pictures = (film(frame, eye_distance_px, wanted_px, rng, varied()) for frame in frames)
    return write_recording(path, pictures, CLIP_RATE_HZ, int(rng.integers(*COMPRESSION_CRF)))


def _walking(pixels: Rgb, frames: int, rng: np.random.Generator) -> Iterator[Rgb]:
    size_px = np.array(pixels.shape[1::-1])
    drift, phase, nearing = rng.normal(0, 0.07, 2), rng.uniform(0, 2 * np.pi), rng.uniform(-0.05, 0.2)
    for time_s in (np.arange(frames) - frames / 2) / CLIP_RATE_HZ:
        stride = 2 * np.pi * time_s + phase
        sway = 0.025 * np.array([np.sin(stride), np.sin(2 * stride)])
        transform = cv2.getRotationMatrix2D((size_px / 2).tolist(), 3 * np.cos(stride), np.exp(nearing * time_s))
        transform[:, 2] += size_px * (MARGIN + sway + drift * time_s)
        whole_px = np.rint(size_px * (1 + 2 * MARGIN)).astype(int).tolist()
        yield cv2.warpAffine(pixels, transform, whole_px, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
