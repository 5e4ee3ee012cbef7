"""A simulated surveillance camera: light, optics, sensor, processing and compression, in that order."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.simulation.codec import through_h264

SODIUM_RGB = np.array([1.0, 0.66, 0.2])
LUMINANCE = (0.299, 0.587, 0.114)


@dataclass(frozen=True)
class CctvCamera:
    """The defaults are an ordinary indoor colour camera. Lengths are in the pixels that it records."""

    uneven_light: float = 0.2  # change in log brightness over one eye distance
    exposure: float = 0.85
    gamma: float = 1.0
    haze: float = 0.03  # share of stray light
    saturation: float = 0.8
    grey_weights: tuple[float, float, float] = LUMINANCE
    tint: tuple[float, float, float] = (1.0, 1.0, 0.94)
    blur_px: float = 0.6
    motion_px: float = 0.0
    interlace_px: float = 0.0  # movement between the two fields
    noise: float = 3.0  # grey levels
    sharpening: float = 0.0
    jpeg_quality: int = 65
    glare: float = 0.0  # share of the light that spills from bright parts over their surroundings
    black_level: float = 0.0  # shadows darker than this are lost
    h264_crf: int | None = None  # coded as a frame of H.264 at this rate factor, in JPEG's place


def random_camera(rng: np.random.Generator) -> CctvCamera:
    """Mostly colour cameras, with night mode, sodium light, movement and heavy compression among them."""

    def sometimes(chance: float, low: float, high: float) -> float:
        return rng.uniform(low, high) if rng.random() < chance else 0.0

    saturation, grey_weights, tint = rng.uniform(0.45, 1.15), LUMINANCE, np.exp(rng.normal(0, 0.09, 3))
    kind = rng.random()
    if kind < 0.15:  # without its infrared filter a sensor sees skin much as its red channel does
        red = rng.uniform(0.3, 1)
        saturation, grey_weights, tint = 0.0, (red, 0.8 * (1 - red), 0.2 * (1 - red)), tint**0.2
    elif kind < 0.23:
        saturation, tint = rng.uniform(0, 0.6), tint * SODIUM_RGB ** rng.uniform(0.4, 1.2)
    return CctvCamera(
        uneven_light=abs(rng.normal(0, 0.22)),
        exposure=float(np.exp(rng.normal(-0.22, 0.28))),
        gamma=float(np.exp(rng.normal(0.03, 0.2))),
        haze=sometimes(0.4, 0, 0.2),
        saturation=saturation,
        grey_weights=grey_weights,
        tint=tuple(tint),
        blur_px=rng.uniform(0.2, 1.15),
        motion_px=sometimes(0.15, 1, 3.5),
        interlace_px=sometimes(0.05, 0.3, 1.5),
        noise=float(np.exp(rng.uniform(0, 2.2))),
        sharpening=sometimes(0.25, 0.3, 1.5),
        jpeg_quality=int(rng.uniform(12, 35) if rng.random() < 0.18 else rng.uniform(35, 92)),
    )


def harsh_camera(eye_distance_px: float, rng: np.random.Generator) -> CctvCamera:
    """A random camera as real installations have it: a slow shutter, glare, lost shadows and a recorder's codec."""
    camera = random_camera(rng)
    if rng.random() < 0.35:  # a walking head moves by up to an eye distance while the shutter is open
        camera = replace(camera, motion_px=eye_distance_px * rng.triangular(0.05, 0.15, 0.9))
    if rng.random() < 0.3:
        camera = replace(camera, glare=rng.uniform(0, 0.15), black_level=rng.uniform(0, 0.07))
    if rng.random() < 0.25:  # a white balance that is set for the window, or skin that outshines the room
        cast = np.exp(rng.normal([0.05, -0.1, 0.1], 0.08))
        red, green, blue = camera.tint * (cast if camera.saturation else np.ones(3))
        camera = replace(camera, tint=(red, green, blue), exposure=camera.exposure * rng.uniform(1, 1.9))
    return replace(camera, h264_crf=int(rng.integers(20, 36))) if rng.random() < 0.25 else camera


def film(
    pixels: Rgb,
    eye_distance_px: float,
    wanted_eye_distance_px: float,
    rng: np.random.Generator,
    camera: CctvCamera | None = None,
) -> Rgb:
    """The whole picture as the camera records it, scaled so that the face has the wanted eye distance."""
    camera = camera or CctvCamera()
    scale = wanted_eye_distance_px / eye_distance_px
    size = (max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale)))
    image: Floats = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    image = _through_optics(_lit(image, wanted_eye_distance_px, camera, rng), camera, rng)
    grain = rng.standard_normal(image.shape, np.float32) * 0.8
    grain += rng.standard_normal((*image.shape[:2], 1), np.float32) * 0.6
    if camera.black_level:
        image = (image - camera.black_level) / (1 - camera.black_level)
    image = image * 255 + camera.noise * (grain if camera.saturation else grain[..., :1])
    if camera.sharpening:
        image += camera.sharpening * (image - cv2.GaussianBlur(image, (0, 0), 1.0))
    recorded = np.clip(image + 0.5, 0, 255).astype(np.uint8)
    if camera.h264_crf is not None:
        return through_h264(recorded, camera.h264_crf)
    _, jpeg = cv2.imencode(".jpg", recorded[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, camera.jpeg_quality])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


def _lit(image: Floats, eye_distance_px: float, camera: CctvCamera, rng: np.random.Generator) -> Floats:
    height, width = image.shape[:2]
    direction = rng.uniform(0, 2 * np.pi)
    down, across = np.ogrid[-height / 2 : height / 2, -width / 2 : width / 2]
    along = (across * np.cos(direction) + down * np.sin(direction)) / eye_distance_px
    light = (camera.exposure * np.exp(camera.uneven_light * np.clip(along, -2, 2))).astype(np.float32)
    mixing = camera.saturation * np.eye(3) + (1 - camera.saturation) * np.array(camera.grey_weights)
    coloured = cv2.transform(image, np.array(camera.tint)[:, None] * mixing)
    return (np.clip(coloured, 1e-4, None) ** np.float32(camera.gamma) * (1 - camera.haze) + camera.haze / 2) * light[
        ..., None
    ]


def _through_optics(image: Floats, camera: CctvCamera, rng: np.random.Generator) -> Floats:
    blurred = cv2.GaussianBlur(image, (0, 0), camera.blur_px)
    if camera.glare:
        blurred += camera.glare * (cv2.blur(blurred, (len(blurred) // 4 + 1,) * 2) - blurred)
    if camera.motion_px:
        direction, reach_px = rng.normal(0, 0.7), int(np.ceil(camera.motion_px / 2))
        along_px = np.linspace(-0.5, 0.5, 4 * reach_px + 1)[:, None] * camera.motion_px
        path = along_px * [np.sin(direction), np.cos(direction)]
        rows, columns = np.maximum(0, 1 - abs(path.T[..., None] - np.arange(-reach_px, reach_px + 1)))
        blurred = cv2.filter2D(blurred, -1, rows.T @ columns / len(path))
    if camera.interlace_px:
        shift = np.array([[1, 0, camera.interlace_px], [0, 1, 0]])
        blurred[::2] = cv2.warpAffine(blurred, shift, blurred.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)[::2]
    return np.asarray(blurred)
