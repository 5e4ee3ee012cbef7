from dataclasses import replace

import cv2
import numpy as np
import pytest

import lineament
from lineament.comparison import STRANGERS, compare_probe, enrol
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face, find_faces, move_landmark
from lineament.recognition.calibration import Calibration, builtin_calibration
from lineament.recognition.result import INDICATIVE, SCORE_NAMES, ComparisonResult
from lineament.recognition.strangers import strangers_among
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.cctv import film
from lineament.validation.datasets import Sample, read_dataset
from lineament.validation.passes import portrait_of


def portrait(pixels):
    return Portrait(Photograph("", np.ascontiguousarray(pixels)), central_face(np.ascontiguousarray(pixels)))


@pytest.fixture(scope="module")
def mugshot(sample_images):
    return portrait(read_photograph(sample_images[0]).pixels)


@pytest.fixture(scope="module")
def probe(sample_images):
    photograph = read_photograph(sample_images[1])
    return Portrait(photograph, find_faces(photograph.pixels)[0])


@pytest.fixture(scope="module")
def heads(mugshot):
    return list(reconstruct_each([mugshot]))


@pytest.fixture(scope="module")
def enrolment(mugshot, heads):
    return enrol([mugshot], heads)


def test_the_built_in_lr_is_bounded_indicative_and_has_no_words(sample_images, enrolment, probe):
    result = lineament.compare(*sample_images)
    assert tuple(result.scores) == SCORE_NAMES
    assert len(set(result.scores.values())) == 6
    assert 0 < result.log10_lr <= result.log10_lr_bounds[1]
    assert INDICATIVE in result.lr_text
    assert result.verbal_strength is None
    assert all(condition.met for condition in result.conditions)
    assert ComparisonResult.from_dict(result.to_dict()) == result == compare_probe(enrolment, probe)


def test_a_real_calibration_brings_the_verbal_scale(enrolment, probe):
    result = compare_probe(enrolment, probe, replace(builtin_calibration(), simulated=False))
    assert not result.indicative
    assert "support to the proposition" in result.verbal_strength


@pytest.mark.parametrize("change", ["same", "crop", "mirror", "grey", "small", "filmed"])
def test_a_copy_of_the_mugshot_gets_no_lr(mugshot, enrolment, change):
    pixels, size_px = mugshot.photograph.pixels, mugshot.face.quality.eye_distance_px
    left, top, right, bottom = (np.array(mugshot.face.box_px) + np.array([-1, -1, 1, 1]) * size_px / 5).astype(int)
    small = cv2.resize(pixels, None, fx=20 / size_px, fy=20 / size_px, interpolation=cv2.INTER_AREA)
    copies = {
        "same": pixels,
        "crop": pixels[top:bottom, left:right],
        "mirror": small[:, ::-1],
        "grey": small[..., [1, 1, 1]],
        "small": small,
        "filmed": film(pixels, size_px, 17, np.random.default_rng(0)),
    }
    result = compare_probe(enrolment, portrait(copies[change]))
    assert result.log10_lr is None
    assert "the mugshot itself" in result.withheld


def test_no_lr_outside_the_validated_conditions(enrolment, probe):
    tiny = replace(probe.face, quality=replace(probe.face.quality, frontal_eye_distance_px=5.0))
    turned = replace(probe.face, pose=replace(probe.face.pose, yaw_deg=-70.0))
    moved = move_landmark(probe.face, 33, probe.face.landmarks_px[33] + 1)
    for face, reason in ((tiny, "eye distance is 5.0 px"), (turned, "side is 70°"), (moved, "moved by hand")):
        result = compare_probe(enrolment, replace(probe, face=face), replace(builtin_calibration(), simulated=False))
        assert (result.log10_lr, result.verbal_strength) == (None, None)
        assert reason in result.withheld


def test_a_poor_mugshot_gets_no_lr(mugshot, heads, probe):
    small = replace(mugshot.face, quality=replace(mugshot.face.quality, frontal_eye_distance_px=15.0))
    assert "Mugshot: eye distance" in compare_probe(enrol([replace(mugshot, face=small)], heads), probe).withheld


def test_a_calibration_is_refused_for_other_weights(enrolment, probe):
    calibration = builtin_calibration()
    with pytest.raises(LineamentError, match=r"other weights \(trunk.safetensors\)"):
        compare_probe(enrolment, probe, replace(calibration, weights=calibration.weights | {"trunk.safetensors": "0"}))


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"[]", b'{"name": "x"}'])
def test_a_damaged_calibration_is_refused(content):
    with pytest.raises(LineamentError, match=r"lab\.json is not a valid"):
        Calibration.from_json(content, "lab.json")


def test_a_depth_capture_gets_a_score_and_no_lr(mugshot, heads, enrolment, probe):
    result = compare_probe(enrol([mugshot], heads, capture=heads[0]), probe)
    assert result.scores == compare_probe(enrolment, probe).scores | {"capture": result.scores["capture"]}
    assert result.scores["capture"] == pytest.approx(result.scores["landmark"], abs=0.03)
    assert result.log10_lr is None
    assert "depth capture" in result.withheld


def test_a_stranger_among_the_reference_s_photographs_withholds_the_lr(shared_data):
    def london(view, person):
        return portrait_of(Sample(shared_data / "london" / view / f"{person}.jpg", person))

    one, other = read_dataset(shared_data / "london-cctv", "test").people[:2]
    own = [london(view, one) for view in ("neutral_front", "smiling_left_3quarter", "neutral_right_profile")]
    assert strangers_among(own) == ()
    mixed = [*own, london("neutral_left_3quarter", other)]
    probe = portrait_of(Sample(shared_data / "london-cctv" / "surveillance_cameras_all" / f"{one}_cam1_3.jpg", one))
    result = compare_probe(enrol(mixed, list(reconstruct_each(own[:1]))), probe)
    assert result.log10_lr is None
    assert result.withheld == STRANGERS.format(f"{other}.jpg")
