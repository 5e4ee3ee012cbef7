import os
import struct
import zlib
from io import BytesIO

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms
from PIL.ExifTags import IFD, Base

from lineament.errors import LineamentError
from lineament.evidence.images import MAX_FILE_BYTES, decode_photograph, is_recording, read_photograph

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:::PIL.Image")
NOISE = np.random.default_rng(0).integers(0, 256, (12, 16, 3), dtype=np.uint8)
CLEAN = Image.fromarray(NOISE).resize((160, 120), Image.Resampling.BICUBIC)
GREY = CLEAN.convert("L")
EXACT = {"PNG": {}, "TIFF": {}, "BMP": {}, "WEBP": {"lossless": True}}
ALL_FORMS = [*EXACT, "JPEG", "GIF", "HEIF"]
STORED_AS = {2: 0, 3: 3, 4: 1, 5: 5, 6: 2, 7: 6, 8: 4}  # EXIF orientation: the Image.Transpose that a camera applied


def saved(image, form="PNG", **options):
    stream = BytesIO()
    image.save(stream, form, **{**EXACT.get(form, {"quality": 95}), **options})
    return stream.getvalue()


def error_of(content, twin=CLEAN):
    pixels = decode_photograph(content, "x").pixels
    assert pixels.dtype == np.uint8
    return np.abs(pixels.astype(int) - np.asarray(twin.convert("RGB"))).mean()


def exif_of(main, **tags):
    exif = Image.Exif()
    exif.update(main)
    exif.get_ifd(IFD.Exif).update({Base[name]: value for name, value in tags.items()})
    return exif.tobytes()


@pytest.mark.parametrize("form", ALL_FORMS)
def test_every_format_opens_whatever_its_name(form, tmp_path):
    path = tmp_path / "Ζωή 照片 é.txt"
    path.write_bytes(saved(CLEAN, form))
    assert read_photograph(path).name == path.name
    assert error_of(path.read_bytes()) <= (0 if form in EXACT else 12)


@pytest.mark.parametrize("form", ["PNG", "TIFF", "WEBP", "JPEG", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_orientation_comes_upright(form, orientation):
    content = saved(CLEAN.transpose(STORED_AS[orientation]), form, exif=exif_of({Base.Orientation: orientation}))
    assert error_of(content) <= (0 if form in EXACT else 6)


@pytest.mark.parametrize(
    ("image", "twin"),
    [
        (GREY, GREY),
        (GREY.convert("LA"), GREY),
        (GREY.convert("1"), GREY.convert("1")),
        (CLEAN.quantize(), CLEAN.quantize()),
        (CLEAN.convert("RGBA"), CLEAN),
        (CLEAN.convert("CMYK"), CLEAN),
        (Image.fromarray(np.asarray(GREY, np.uint16) * 257), GREY),
        (Image.fromarray((np.asarray(GREY, np.uint16) * 256).astype(">u2")), GREY),
        (Image.fromarray(np.asarray(GREY, np.uint16) * 16), GREY),
        (Image.fromarray(np.asarray(GREY, np.int32) * 257), GREY),
        (Image.fromarray(np.asarray(GREY, np.float32) / 255), GREY),
    ],
    ids=lambda image: image.mode,
)
def test_every_kind_of_pixel_equals_its_twin(image, twin):
    assert error_of(saved(image, "TIFF"), twin) == 0


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_16_bit_colour_equals_its_twin(suffix, mode):
    deep = np.asarray(CLEAN.convert(mode), np.uint16)[..., [2, 1, 0, 3][: len(mode)]] * 257
    assert error_of(cv2.imencode(suffix, deep)[1].tobytes()) == 0


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("JPEG2000", {"quality_mode": "rates"}),
        ("PPM", {}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("TIFF", {"big_tiff": True}),
    ],
    ids=str,
)
def test_the_rarer_lossless_forms_equal_their_twin(form, options):
    assert error_of(saved(CLEAN, form, **options)) == 0


@pytest.mark.parametrize("options", [{"progressive": True}, {"optimize": True}, {"restart_marker_rows": 1}], ids=str)
def test_every_coding_of_a_jpeg_equals_the_plain_one(options):
    assert error_of(saved(CLEAN, "JPEG", **options), Image.open(BytesIO(saved(CLEAN, "JPEG")))) == 0


def test_a_heic_s_burst_appended_video_and_ten_bits_give_its_main_picture():
    plain = saved(CLEAN, "HEIF")
    twin = Image.open(BytesIO(plain))
    assert error_of(saved(CLEAN.rotate(90), "HEIF", save_all=True, append_images=[CLEAN], primary_index=1), twin) == 0
    assert error_of(plain + (8 + NOISE.size).to_bytes(4) + b"mpvd" + NOISE.tobytes(), twin) == 0
    deep = BytesIO()
    pillow_heif.encode("RGB;16", CLEAN.size, (np.asarray(CLEAN, np.uint16) * 257).tobytes(), deep, quality=95)
    assert error_of(deep.getvalue()) < 6


def test_cmyk_jpeg_is_not_inverted():
    assert error_of(saved(CLEAN.convert("CMYK"), "JPEG")) < 3


def test_what_transparency_hides_is_not_scored():
    image = CLEAN.convert("RGBA")
    image.paste((9, 9, 9, 0), (0, 0, 40, 120))
    twin = CLEAN.copy()
    twin.paste("white", (0, 0, 40, 120))
    assert error_of(saved(image), twin) == 0


def test_colour_profiles_are_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    assert error_of(saved(Image.merge("RGB", CLEAN.split()[::-1]), icc_profile=swapped)) < 0.5
    assert error_of(saved(CLEAN, icc_profile=srgb)) == 0
    assert error_of(saved(CLEAN, icc_profile=b"not a profile")) == 0


def test_a_phone_s_extras_and_a_camera_s_padding_are_ignored():
    plain = saved(CLEAN, "JPEG")
    twin = Image.open(BytesIO(plain))
    assert error_of(saved(CLEAN, "MPO", save_all=True, append_images=[CLEAN.rotate(90)]), twin) == 0
    assert error_of(plain + b"\0\0\0\x18ftypmp42" + NOISE.tobytes(), twin) == 0
    assert error_of(plain[:-2] + bytes(300) + plain[-2:], twin) == 0
    assert error_of(saved(CLEAN, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7f"), twin) == 0
    assert error_of(saved(CLEAN, "TIFF", save_all=True, append_images=[CLEAN.reduce(4)])) == 0


@pytest.mark.parametrize("form", ["GIF", "TIFF", "WEBP", "PNG"])
def test_no_frame_is_chosen_silently(form):
    with pytest.raises(LineamentError, match="clip: holds several frames"):
        decode_photograph(saved(CLEAN, form, save_all=True, append_images=[CLEAN.rotate(90)]), "clip")


@pytest.mark.parametrize("form", ALL_FORMS)
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.95])
def test_a_truncated_image_is_refused(form, share):
    content = saved(CLEAN, form)
    with pytest.raises(LineamentError, match=r"^cut\.img: "):
        decode_photograph(content[: int(len(content) * share)], "cut.img")


@pytest.mark.parametrize("form", ["JPEG", "PNG"])
@pytest.mark.parametrize("filling", [b"", bytes(2048), b"\xff\xd9"], ids=["lost", "zeroed", "ended"])
def test_a_hole_in_the_middle_is_refused(form, filling):
    content = saved(CLEAN, form)
    with pytest.raises(LineamentError, match="truncated or corrupt"):
        decode_photograph(content[:4096] + filling + content[6144:], "x")


@pytest.mark.parametrize("form", ALL_FORMS)
def test_random_damage_never_escapes_as_another_error(form):
    rng, refused = np.random.default_rng(1), 0
    for _ in range(12 if form == "HEIF" else 60):
        content = np.frombuffer(saved(CLEAN.reduce(4), form), np.uint8).copy()
        content[rng.integers(0, 200, 4)] = rng.integers(0, 256, 4)
        try:
            assert decode_photograph(content.tobytes(), "x").pixels.shape[2] == 3
        except LineamentError as error:
            refused += 1
            assert "\n" not in str(error)
    assert refused


@pytest.mark.parametrize("form", ALL_FORMS)
def test_a_damaged_image_is_not_passed_on_as_a_recording(form, tmp_path):
    content = saved(CLEAN, form)
    for damaged in content[:16] + bytes(30) + content[46:], content[:60]:
        (tmp_path / "x").write_bytes(damaged)
        assert not is_recording(tmp_path / "x")


@pytest.mark.parametrize("size", [(20_000, 20_000), (60_000, 60_000), (40_000, 10)])
def test_too_many_pixels_are_refused_from_the_header_alone(size):
    content = saved(GREY)
    header = b"IHDR" + struct.pack(">II", *size) + content[24:29]
    with pytest.raises(LineamentError, match="larger than the limit"):
        decode_photograph(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:], "x")


def test_what_is_not_a_readable_file_is_refused(tmp_path):
    huge = tmp_path / "huge.png"
    huge.touch()
    os.truncate(huge, MAX_FILE_BYTES + 1)
    for path, cause in [(huge, "limit of 1 GiB"), (tmp_path, "not a file"), (tmp_path / "none", "no such file")]:
        with pytest.raises(LineamentError, match=cause):
            read_photograph(path)


def test_focal_length_is_taken_only_from_a_whole_frame():
    def focal_px(image, main=(), **tags):
        tags = {"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 160, "ExifImageHeight": 120, **tags}
        return decode_photograph(saved(image, "JPEG", exif=exif_of(dict(main), **tags)), "x").focal_length_px

    assert focal_px(CLEAN) == pytest.approx(120.2, abs=0.1)
    assert focal_px(CLEAN, {Base.Orientation: 6}, DigitalZoomRatio=1.0) == focal_px(CLEAN)
    assert focal_px(CLEAN.crop((0, 0, 80, 60))) is None
    assert focal_px(CLEAN.crop((0, 0, 100, 120)), ExifImageWidth=100) is None
    assert focal_px(CLEAN, DigitalZoomRatio=2.0) is None
    assert focal_px(CLEAN, {Base.DateTime: "2026:02:02 10:00:00"}, DateTimeOriginal="2026:01:01 10:00:00") is None
    assert focal_px(CLEAN, FocalLengthIn35mmFilm=0) is None
