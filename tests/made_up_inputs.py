"""Files of invented people, for the tests of every command and for the product's benchmark."""

import numpy as np
from PIL import Image

from lineament.base.pose import Pose
from lineament.rgbd.sources.feeds import Feed
from lineament.rgbd.sources.recording import Recorder
from lineament.simulation.cctv import film
from lineament.simulation.depth_sensor import film_views
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person

MUGSHOT_PX, EYES_PX = 400, 70


def write_dataset(folder, people, probes, first_seed=1):
    """In SCface's layout, with this many probes of each person."""
    mugshots, cameras = folder / "mugshot_frontal_original_all", folder / "surveillance_cameras_all"
    mugshots.mkdir(parents=True)
    cameras.mkdir()
    for seed in range(first_seed, first_seed + people):
        head, rng = invent_person(seed), np.random.default_rng(seed)
        Image.fromarray(photograph_person(head, size_px=MUGSHOT_PX)).save(mugshots / f"{seed}_frontal.jpg", quality=93)
        turned = photograph_person(head, Pose(20, 8), MUGSHOT_PX)
        for number in range(probes):
            probe = film(turned, EYES_PX, (30, 17, 11)[number % 3], rng)
            Image.fromarray(probe).save(cameras / f"{seed}_cam{number // 3 + 1}_{3 - number % 3}.jpg", quality=93)
    return folder


def write_views(folder, yaws_deg, seed=1, frames=1):
    """One Azure Kinect recording from each angle, of a person who sits quite still."""
    folder.mkdir(parents=True)
    for number, frame in enumerate(film_views(invent_person(seed), yaws_deg, seed)):
        recorder = Recorder(folder / f"{number}.mkv", Feed(frame.sensor, iter))
        for at in range(frames):
            recorder.write(frame, at * 33_333)
        recorder.close()
    return folder


def in_disguise(pixels, kind, seed=0):
    from lineament.face.finder import central_face
    from lineament.face.posing import camera_for
    from lineament.simulation.disguises import disguised

    face = central_face(pixels)
    camera = camera_for(face.five_points_px, face.pose.yaw_deg, face.pose.pitch_deg)
    return disguised(pixels, camera, kind, np.random.default_rng(seed))
