"""What users of other face tools report, through the whole comparison.

Faces that fill the frame, images with none and images with several are in face/test_finder.py.
"""

from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import Base

import lineament
from lineament.base.pose import Pose
from lineament.comparison import compare_probe, enrol
from lineament.evidence.images import decode_photograph
from lineament.face.finder import choose_face, find_faces, find_subjects
from lineament.head.maps import resized
from lineament.head.texels import texels
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person


def saved(image, form, **options):
    stream = BytesIO()
    image.save(stream, form, **options)
    return stream.getvalue()


def portrait_in(content, find=find_faces):
    photograph = decode_photograph(content, "x")
    return choose_face(photograph, find(photograph.pixels), None)


def enrolled(content):
    portraits = [portrait_in(content, find_subjects)]
    return enrol(portraits, list(reconstruct_each(portraits)))


def screenshot(image, border_rgb):
    screen = Image.new("RGB", (image.width + 317, image.height + 203), border_rgb)
    screen.paste((40, 90, 200), (0, 0, screen.width, 28))
    screen.paste(image, (171, 94))
    return saved(screen, "PNG")


@pytest.fixture(scope="module")
def enrolment(sample_images):
    return enrolled(sample_images[0].read_bytes())


@pytest.fixture(scope="module")
def probe(sample_images):
    return Image.open(sample_images[1]).convert("RGB")


@pytest.fixture(scope="module")
def clean(enrolment, probe):
    return compare_probe(enrolment, portrait_in(saved(probe, "PNG")))


def test_turned_deep_and_oddly_named_files_give_the_clean_result_exactly(sample_images, probe, clean, tmp_path):
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    mugshot, frame = tmp_path / "dossier é 照片" / "محمد", tmp_path / "dossier é 照片" / "Ζωή 1.jpg"
    mugshot.parent.mkdir()
    Image.open(sample_images[0]).convert("CMYK").transpose(Image.Transpose.ROTATE_90).save(mugshot, "TIFF", exif=exif)
    frame.write_bytes(cv2.imencode(".png", np.asarray(probe.convert("RGBA"), np.uint16)[..., [2, 1, 0, 3]] * 257)[1])
    assert lineament.compare(mugshot, frame) == clean


@pytest.mark.parametrize("border_rgb", ["black", "white"])
def test_a_screenshot_with_borders_gives_its_twin_s_result(enrolment, probe, clean, border_rgb):
    result = compare_probe(enrolment, portrait_in(screenshot(probe, border_rgb)))
    assert result.scores == pytest.approx(clean.scores, abs=0.01)
    assert result.log10_lr == pytest.approx(clean.log10_lr, abs=0.2)


@pytest.mark.parametrize("form", ["screenshot", "very large"])
def test_a_mugshot_in_a_screenshot_or_very_large_gives_its_twin_s_result(sample_images, probe, clean, form):
    mugshot = Image.open(sample_images[0])
    content = screenshot(mugshot, "black") if form == "screenshot" else saved(mugshot.resize((4800, 4800)), "BMP")
    result = compare_probe(enrolled(content), portrait_in(saved(probe, "PNG")))
    assert result.scores == pytest.approx(clean.scores, abs=0.01)
    assert result.log10_lr == pytest.approx(clean.log10_lr, abs=0.2)


def test_tight_crops_of_other_people_are_not_taken_for_the_same(sample_images, clean):
    def cropped(content):
        portrait = portrait_in(content, find_subjects)
        return saved(Image.fromarray(portrait.photograph.pixels).crop(portrait.face.box_px).resize((96, 112)), "PNG")

    enrolment = enrolled(cropped(sample_images[0].read_bytes()))
    others = (saved(Image.fromarray(photograph_person(invent_person(seed), size_px=300)), "PNG") for seed in (1, 2))
    scores = [compare_probe(enrolment, portrait_in(cropped(other))).scores["fused"] for other in others]
    assert scores[0] != scores[1] and max(scores) < clean.scores["fused"] - 0.05


@pytest.fixture(scope="module")
def sitter():
    pixels = photograph_person(invent_person(5), size_px=500)
    portrait = portrait_in(saved(Image.fromarray(pixels), "BMP"), find_subjects)
    return portrait, list(reconstruct_each([portrait]))


@pytest.mark.parametrize(
    ("landmarks", "axes", "colour_rgb"),
    [([79, 309], (0.09, 0.055), (0, 0, 0)), ([10], (0.9, 0.42), (35, 25, 20)), ([151], (0.3, 0.16), (255, 255, 255))],
    ids=["black nostrils", "fringe", "shine"],
)
def test_what_is_only_dark_or_bright_makes_no_hole_or_dent(sitter, landmarks, axes, colour_rgb):
    """`axes` are those of an ellipse at each landmark, in eye distances."""
    portrait, plain_heads = sitter
    pixels, face = portrait.photograph.pixels.copy(), portrait.face
    for centre_px in face.landmarks_px[landmarks]:
        cv2.ellipse(pixels, (centre_px, np.multiply(axes, 2 * face.quality.eye_distance_px), 0), colour_rgb, -1)
    marked = portrait_in(saved(Image.fromarray(pixels), "BMP"), find_subjects)
    for plain, head in zip(plain_heads, reconstruct_each([marked]), strict=True):
        gaps_mm = np.linalg.norm(plain.vertices_mm[:, None] - plain.landmarks_mm[landmarks], axis=-1).min(axis=1)
        change_mm = (head.vertices_mm - plain.vertices_mm)[:, 2]
        dent_mm = np.abs(change_mm[gaps_mm < 15] - np.median(change_mm[gaps_mm < 30])).max()
        assert dent_mm < 1.5, head.method


def test_the_hidden_side_is_not_painted_with_what_it_projects_onto():
    pixels = photograph_person(invent_person(5), Pose(42), 500)
    near_cheek_px = portrait_in(saved(Image.fromarray(pixels), "BMP"), find_subjects).face.landmarks_px[50]
    cv2.circle(pixels, np.int32(near_cheek_px).tolist(), 9, (255, 0, 255), -1)
    for head in reconstruct_each([portrait_in(saved(Image.fromarray(pixels), "BMP"), find_subjects)]):
        red, green, blue = resized(head.texture, 256).astype(int).transpose(2, 0, 1)
        marked_x_mm = texels(256).template_mm[np.minimum(red, blue) > green + 100][:, 0]
        assert len(marked_x_mm) and marked_x_mm.max() < 0, head.method
