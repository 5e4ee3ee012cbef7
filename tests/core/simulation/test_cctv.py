import numpy as np
import pytest

from lineament.simulation.cctv import CctvCamera, film, random_camera
from lineament.simulation.codec import through_h264

SCENE = np.random.default_rng(0).integers(60, 200, (12, 9, 3), np.uint8).repeat(20, 0).repeat(20, 1)


def test_the_face_gets_the_wanted_size_and_a_seed_repeats():
    one, again = (film(SCENE, 60, 20, np.random.default_rng(1)) for _ in range(2))
    assert one.shape == (80, 60, 3)
    assert np.array_equal(one, again)


def test_random_cameras_include_night_mode_and_sodium_light():
    rng = np.random.default_rng(0)
    means = np.array([film(SCENE, 60, 12, rng, random_camera(rng)).mean((0, 1)) for _ in range(300)])
    assert np.mean(np.ptp(means, axis=1) < 6) > 0.1
    assert np.mean(means[:, 0] > 2 * means[:, 2]) > 0.03


def test_a_long_smear_spreads_a_point_along_a_line_of_that_length():
    point = np.zeros((61, 61, 3), np.uint8)
    point[28:33, 28:33] = 255
    camera = CctvCamera(uneven_light=0, haze=0, noise=0, blur_px=0.2, motion_px=24, jpeg_quality=100)
    lit = np.argwhere(film(point, 1, 1, np.random.default_rng(0), camera)[..., 1] > 8)
    assert np.linalg.norm(lit - 30, axis=1).max() == pytest.approx(24 / 2 + 2, abs=2)


def test_the_codec_keeps_odd_sizes_and_loses_more_at_a_higher_rate_factor():
    scene = SCENE[3:100, 5:90]
    errors = [np.abs(through_h264(scene, crf).astype(int) - scene).mean() for crf in (18, 45)]
    assert errors[0] < 6 and errors[1] > 1.5 * errors[0]
