import numpy as np

from lineament.base.pose import Pose
from lineament.rgbd.rig import Rig
from lineament.simulation import virtual_rig
from lineament.simulation.depth_sensor import WALL_MM, SimulatedKinect, seated
from lineament.simulation.people import invent_person
from lineament.simulation.studio import STUDIO_LIGHT


def test_the_sensor_has_noise_dropouts_and_flying_pixels():
    head, kinect = seated(invent_person(1)), SimulatedKinect.numbered(1)
    first, second = (
        kinect.film(head, Pose(30), 700.0, STUDIO_LIGHT, np.random.default_rng(seed)).depth_mm[200:500, 200:450] + 0.0
        for seed in (1, 2)
    )
    on_person = (first > 0) & (first < 900) & (second > 0) & (second < 900)
    assert 1 <= np.median(np.abs(first - second)[on_person]) <= 2
    assert 0.005 < np.mean(first == 0) < 0.1
    assert np.sum((first > 1000) & (first < WALL_MM - 100)) > 20


def test_the_rig_drops_frames_has_clock_offsets_and_says_that_it_is_simulated(monkeypatch):
    monkeypatch.setattr(virtual_rig, "POSES", 1)
    monkeypatch.setattr(virtual_rig, "DROPPED_SHARE", 0.3)
    with Rig(virtual_rig.virtual_rig(1, (-30, 30))) as rig:
        moment, skews_us = None, []
        for _ in range(25):
            moment = rig.next_moment(moment, 60)
            skews_us.append(moment[1].time_us - moment[0].time_us)
        assert 0 < np.ptp(skews_us) < 1000 and sum(camera.dropped for camera in rig.cameras) > 0
    assert rig.source.simulated and all(frame.sensor.simulated for frame in moment)
