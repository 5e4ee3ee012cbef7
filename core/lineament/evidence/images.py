"""Decodes image files as people really have them, and refuses damaged, ambiguous and oversized ones."""

import warnings
from io import BytesIO
from pathlib import Path

from PIL import ExifTags, Image, ImageSequence, UnidentifiedImageError
from pillow_heif import register_heif_opener

from lineament.base.files import read_within
from lineament.errors import LineamentError
from lineament.evidence.colour import to_srgb
from lineament.evidence.damage import check_for_damage
from lineament.evidence.exif import focal_length_px, upright
from lineament.evidence.nist import is_transaction, poses_in
from lineament.evidence.photograph import Photograph

MAX_FILE_BYTES = 2**30
MAX_PIXELS = 250_000_000  # the largest phone cameras have 200 million
MAX_SIDE_PX = 32_000  # OpenCV warps nothing longer than 32,767
FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF", "HEIF", "JPEG2000", "PPM")
HEIF_BRAND = b"mif1"  # of a still picture, in a file that is otherwise like an MP4
MOTION_JPEG_SUFFIXES = (".mjpeg", ".mjpg")  # by content, such a stream is a photograph with more appended
TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE_PX:,} pixels a side"

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata and size; real faults are refused below


def read_photograph(path: Path) -> Photograph:
    return decode_photograph(read_image_file(path), path.name)


def read_image_file(path: Path) -> bytes:
    return read_within(path, MAX_FILE_BYTES, "an image")


def is_recording(path: Path) -> bool:
    """Whether it is for the video decoder: an animation, or anything that does not begin as an image does."""
    if not path.is_file() or path.suffix.lower() in MOTION_JPEG_SUFFIXES:
        return path.is_file()
    try:
        with path.open("rb") as file:
            if not (start := file.read(64)) or is_transaction(start):
                return False
            with Image.open(file, formats=FORMATS) as image:
                return image.format in ("GIF", "PNG") and _holds_several_pictures(image)
    except UnidentifiedImageError:  # the video decoder would make something of a damaged image
        tests = (accepts for form, (_, accepts) in Image.OPEN.items() if accepts and form in FORMATS)
        return HEIF_BRAND not in start and not any(accepts(start) for accepts in tests)
    except Exception:  # a damaged image, which `read_photograph` explains
        return False


def further_poses(content: bytes, name: str) -> list[int]:
    """The numbers of a NIST record's other photographs of the face, for `decode_photograph`."""
    return list(poses_in(content, name))[1:] if is_transaction(content) else []


def decode_photograph(content: bytes, name: str, pose: int = 0) -> Photograph:
    """The content decides the format, not the name. Without `pose`, a NIST record gives its mugshot."""
    if not content:
        raise LineamentError(f"{name}: the file is empty.")
    if is_transaction(content):
        poses = poses_in(content, name)
        content, name = (poses[pose], f"{name}, photograph {pose}") if pose else (next(iter(poses.values())), name)
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE_PX:
                raise LineamentError(f"{name}: {image.width} x {image.height} pixels is {TOO_LARGE}.")
            if _holds_several_pictures(image):
                raise LineamentError(f"{name}: holds several frames or pages. Save the one to compare as a PNG file.")
            check_for_damage(content, image.format)
            image.load()
            return Photograph(name, to_srgb(upright(image)), focal_length_px(image))
    except LineamentError:
        raise
    except MemoryError as error:
        raise LineamentError(f"{name}: there is not enough memory to open it. Close other programs.") from error
    except Image.DecompressionBombError as error:
        raise LineamentError(f"{name}: {TOO_LARGE}.") from error
    except UnidentifiedImageError as error:
        forms = "JPEG, PNG, TIFF, BMP, WebP, GIF or HEIC"
        raise LineamentError(f"{name}: not an image that can be read ({forms}), or its start is damaged.") from error
    except Exception as error:  # the decoders raise errors of a dozen kinds for a damaged file
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise LineamentError(f"{name}: the image is truncated or corrupt ({cause}). Copy it again.") from error


def _holds_several_pictures(image: Image.Image) -> bool:
    """A phone's extra frames and a TIFF's thumbnails are other forms of the main picture, and do not count."""
    if image.format in ("MPO", "HEIF") or not getattr(image, "is_animated", False):
        return False
    if image.format != "TIFF":
        return True
    width = image.width
    pages = sum(
        page.width > width / 2 and not page.getexif().get(ExifTags.Base.NewSubfileType, 0) & 0b101
        for page in ImageSequence.Iterator(image)
    )
    image.seek(0)
    return pages > 1
