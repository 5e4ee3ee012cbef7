import numpy as np

from lineament.simulation.cctv import film, random_camera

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
