"""Single views on disk: a folder with colour, depth and intrinsics, or a CurtinFaces shot."""

import math
from io import BytesIO
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from lineament.base.arrays import Rgb
from lineament.base.files import read_within
from lineament.base.records import read_json
from lineament.errors import LineamentError
from lineament.evidence.damage import check_for_damage
from lineament.evidence.images import decode_photograph, read_image_file
from lineament.rgbd.frames import Frame, Lens, Sensor

COLOUR_NAMES = ("color.png", "color.jpg", "color.jpeg", "colour.png", "colour.jpg", "colour.jpeg")
LAYOUT = "A view is a folder with color.png, depth.png (16 bits, mm) and intrinsic.json."
LARGEST_DEPTH_PX = 4096
CURTIN_SIZE_PX = (640, 480)
MAX_CURTIN_BYTES = 64 * 2**20
FIRST_KINECT = Lens(*CURTIN_SIZE_PX, 525.0, 525.0, 319.5, 239.5)


def read_folder(folder: Path) -> Frame:
    files = {path.name.lower(): path for path in folder.iterdir()}
    colour_name = next((name for name in COLOUR_NAMES if name in files), COLOUR_NAMES[0])
    if missing := [name for name in (colour_name, "depth.png", "intrinsic.json") if name not in files]:
        raise LineamentError(f"{folder}: has no {' or '.join(missing)}. {LAYOUT}")
    lens, depth_mm = _read_lens(files["intrinsic.json"]), _read_depth(files["depth.png"])
    if depth_mm.shape != (lens.height, lens.width):
        raise LineamentError(
            f"{folder}: depth.png is {depth_mm.shape[1]} x {depth_mm.shape[0]} pixels, "
            f"but intrinsic.json describes {lens.width} x {lens.height}."
        )
    colour = read_image_file(files[colour_name])
    decode_photograph(colour, str(files[colour_name]))  # refuses a damaged or outsize file
    height, width = Frame(Sensor(str(folder), lens, lens), depth_mm, colour).pixels().shape[:2]
    colour_lens = lens.scaled(width / lens.width)
    if colour_lens.height != height:
        raise LineamentError(f"{folder}: {colour_name} is {width} x {height} pixels, which is not depth.png's shape.")
    return Frame(Sensor(folder.resolve().name, lens, colour_lens), depth_mm, colour)


def _read_depth(path: Path) -> np.ndarray:
    content = read_image_file(path)
    try:
        with Image.open(BytesIO(content), formats=["PNG"]) as image:
            if image.mode != "I;16":
                raise LineamentError(f"{path}: not a 16-bit grey image, so it cannot hold depth in mm.")
            if max(image.size) > LARGEST_DEPTH_PX:
                raise LineamentError(f"{path}: a depth image may be at most {LARGEST_DEPTH_PX} pixels each way.")
            check_for_damage(content, "PNG")
            return np.array(image, np.uint16)
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError) as error:
        raise LineamentError(f"{path}: not a readable PNG file ({error}).") from error


def _read_lens(path: Path) -> Lens:
    fields: Any = read_json(path, object, "file of intrinsics")
    try:
        matrix = np.array(fields["intrinsic_matrix"], float).reshape(3, 3)
        (fx, _, cx), (_, fy, cy), _ = (matrix.T if matrix[2, :2].any() else matrix).tolist()  # Open3D's is by column
        lens = Lens(int(fields["width"]), int(fields["height"]), fx, fy, cx, cy)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise LineamentError(f"{path}: not Open3D's JSON with width, height and intrinsic_matrix.") from error
    if not lens.is_plausible:
        raise LineamentError(f"{path}: the focal lengths must be positive, and they and the centre in pixels.")
    return lens


def read_curtin(path: Path) -> Frame:
    """The layout is known only second-hand, so units and axes are taken from the numbers themselves."""
    from scipy.io import loadmat, whosmat

    width, height = CURTIN_SIZE_PX
    content = read_within(path, MAX_CURTIN_BYTES, "a CurtinFaces shot")
    try:
        if any(name == "d" and 8 * math.prod(shape) > MAX_CURTIN_BYTES for name, shape, _ in whosmat(BytesIO(content))):
            raise ValueError("it is too large to unpack")
        table = np.asarray(loadmat(BytesIO(content), variable_names=["d"])["d"], float)
        table = np.nan_to_num(table[:, :6], posinf=0, neginf=0)
        grid = table.reshape(width, height, 6).swapaxes(0, 1)
    except Exception as error:  # SciPy raises errors of a dozen kinds for a damaged file
        raise LineamentError(f"{path}: not a CurtinFaces shot, whose variable d has 307,200 rows of 6.") from error
    depth, colour = np.abs(grid[..., 2]), grid[..., 3:]
    if np.count_nonzero(depth) < 1000:
        raise LineamentError(f"{path}: holds no depth.")
    depth_mm = depth * (1000 if np.median(depth[depth > 0]) < 20 else 1)
    pixels = np.clip(colour * (255 if colour.max() <= 1 else 1) + 0.5, 0, 255).astype(np.uint8)
    lens = _lens_of(grid[..., :2], depth)
    sensor = Sensor(f"{path.resolve().parent.name}/{path.stem}", lens, lens)
    return Frame(sensor, np.rint(np.where(depth_mm < 2**16 - 1, depth_mm, 0)).astype(np.uint16), _png(pixels))


def _lens_of(across: np.ndarray, depth: np.ndarray) -> Lens:
    """The pinhole that made these X and Y, or the first Kinect's usual one if none did."""
    rows, columns = np.nonzero(depth)
    terms = []
    for axis, pixel in enumerate((columns, rows)):
        slopes = across[rows, columns, axis] / depth[rows, columns]
        (focal, centre), *_ = np.linalg.lstsq(np.c_[slopes, np.ones(len(slopes))], pixel)
        if np.median(np.abs(focal * slopes + centre - pixel)) > 1 or not 400 < abs(focal) < 700:
            return FIRST_KINECT
        terms.append((abs(float(focal)), float(centre)))
    (fx, cx), (fy, cy) = terms
    return Lens(*CURTIN_SIZE_PX, fx, fy, cx, cy)


def _png(pixels: Rgb) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
