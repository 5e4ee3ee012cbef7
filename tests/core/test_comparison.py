from dataclasses import replace

import cv2
import numpy as np
import pytest
from made_up_inputs import in_disguise

import lineament
from lineament.base.pose import Pose
from lineament.comparison import MAIN_ONLY, compare_probe, enrol
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face, find_faces, move_landmark
from lineament.recognition.calibration import STRANGERS, Calibration, builtin_calibration
from lineament.recognition.result import SCORE_NAMES, ComparisonResult
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.cctv import film
from lineament.simulation.people import invent_person
from lineament.simulation.sample import SAMPLE_SEED
from lineament.simulation.studio import photograph_person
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
    assert "indicative: tested on real CCTV of only 40 people" in result.lr_text
    assert "pairs of look-alikes" in result.error_rate
    assert result.log10_lr_bounds[0] <= -2 and result.log10_lr_bounds[1] >= 2
    assert result.verbal_strength is None
    assert all(condition.met for condition in result.conditions)
    assert ComparisonResult.from_json(result.to_json(), "") == result == compare_probe(enrolment, probe)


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
    turned = replace(probe.face, pose=replace(probe.face.pose, yaw_deg=-120.0))
    moved = move_landmark(probe.face, 33, probe.face.landmarks_px[33] + 1)
    for face, reason in ((tiny, "eye distance is 5.0 px"), (turned, "side is 120°"), (moved, "moved by hand")):
        result = compare_probe(enrolment, replace(probe, face=face), replace(builtin_calibration(), simulated=False))
        assert (result.log10_lr, result.verbal_strength) == (None, None)
        assert reason in result.withheld


def test_a_poor_mugshot_gets_no_lr(mugshot, heads, probe):
    small = replace(mugshot.face, quality=replace(mugshot.face.quality, frontal_eye_distance_px=5.0))
    assert "Mugshot: eye distance" in compare_probe(enrol([replace(mugshot, face=small)], heads), probe).withheld


def test_a_calibration_is_refused_for_other_weights(enrolment, probe):
    calibration = builtin_calibration()
    with pytest.raises(LineamentError, match=r"other weights \(basic.safetensors\)"):
        compare_probe(enrolment, probe, replace(calibration, weights=calibration.weights | {"basic.safetensors": "0"}))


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
    heads = list(reconstruct_each(own[:1]))
    assert enrol(own, heads).strangers == ()
    mixed = [*own, london("neutral_left_3quarter", other)]
    probe = portrait_of(Sample(shared_data / "london-cctv" / "surveillance_cameras_all" / f"{one}_cam1_3.jpg", one))
    result = compare_probe(enrol(mixed, heads), probe)
    assert result.log10_lr is None
    assert result.withheld == STRANGERS.format(f"{other}.jpg")


def seen(pose, size_px, seed=SAMPLE_SEED):
    return photograph_person(invent_person(seed), pose, size_px)


def test_profiles_help_a_probe_in_profile_where_the_calibration_covers_them(mugshot, heads, enrolment):
    custody = enrol([mugshot, portrait(seen(Pose(88), 500)), portrait(seen(Pose(-88), 500))], heads)
    side = portrait(film(seen(Pose(78, 15), 400), 70, 20, np.random.default_rng(0)))
    alone, together = compare_probe(enrolment, side), compare_probe(custody, side)
    assert together.scores["baseline"] > alone.scores["baseline"] + 0.02
    assert together.log10_lr >= alone.log10_lr
    limits = tuple(limit for limit in builtin_calibration().limits if limit.measure != "photographs")
    on_single_mugshots = compare_probe(custody, side, replace(builtin_calibration(), limits=limits))
    assert (on_single_mugshots.scores, on_single_mugshots.notes) == (alone.scores, (MAIN_ONLY,))


def test_a_large_sharp_probe_gets_at_least_the_ratio_of_a_small_copy(enrolment):
    large = seen(Pose(30, 10), 1400)
    small = cv2.resize(large, (90, 90), interpolation=cv2.INTER_AREA)
    assert compare_probe(enrolment, portrait(large)).log10_lr >= compare_probe(enrolment, portrait(small)).log10_lr > 0


def test_an_enlarged_face_counts_for_what_it_really_shows(enrolment):
    def information(pixels):
        result = compare_probe(enrolment, portrait(pixels))
        assert result.log10_lr is None or result.log10_lr > -1
        return next(each.value for each in result.conditions if each.title == "Probe: information")

    sharp = seen(Pose(20, 5), 480)
    tiny = film(sharp, portrait(sharp).face.quality.frontal_eye_distance_px, 8, np.random.default_rng(0))
    enlarged = cv2.resize(tiny, (480, 480), interpolation=cv2.INTER_CUBIC)
    assert information(enlarged) == pytest.approx(information(tiny), abs=0.08)
    assert information(enlarged) < information(sharp) - 0.1


def test_an_upside_down_probe_gives_its_upright_twin_s_result(enrolment, probe):
    upright, turned = (
        compare_probe(enrolment, each) for each in (probe, portrait(probe.photograph.pixels[::-1, ::-1]))
    )
    assert turned.scores == pytest.approx(upright.scores, abs=0.015)


def test_a_balaclava_does_not_clear_the_right_person(enrolment):
    result = compare_probe(enrolment, portrait(in_disguise(seen(Pose(10, 5), 300), "balaclava")))
    assert result.log10_lr is None or result.log10_lr > -1


def test_a_stranger_in_the_same_sunglasses_is_no_copy(mugshot, heads):
    masked = enrol([portrait(in_disguise(mugshot.photograph.pixels, "sunglasses"))], heads)
    result = compare_probe(masked, portrait(in_disguise(seen(Pose(), 800, seed=5), "sunglasses")))
    assert "the mugshot itself" not in (result.withheld or "")


@pytest.mark.parametrize("system", ["basic", "standard"])
def test_two_women_whom_the_first_version_gave_5000_get_a_weak_ratio(shared_data, system, request):
    if system == "standard":
        request.getfixturevalue("standard")
    images = (next((shared_data / "london-cctv").glob(f"*/{name}.jpg")) for name in ("126_frontal", "062_cam1_3"))
    assert lineament.compare(*images, recogniser=system).log10_lr < 1


def test_dark_skin_or_a_dark_picture_withholds_nothing(enrolment, probe):
    assert compare_probe(enrolment, portrait(probe.photograph.pixels // 5)).log10_lr > 0
