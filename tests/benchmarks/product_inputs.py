"""Writes each feature's input for product.py. `scale` is 1 for the usual size, or 10.

Nothing was tuned on these people: their seeds are used nowhere else.
"""

import shutil

import cv2
import numpy as np
from made_up_inputs import write_dataset, write_views
from PIL import Image
from product_features import PASSPHRASE

from lineament.base.pose import Pose
from lineament.case.case import Case
from lineament.casework.files import compare_files
from lineament.casework.sightings import note_scores_seen
from lineament.head.camera import Camera, rotation_of
from lineament.head.render import Light
from lineament.report.export import export_report
from lineament.report.keys import KeyFile, make_self_signed_key
from lineament.rgbd.fusion.fuse import fuse
from lineament.rgbd.identification.gallery import Gallery
from lineament.rgbd.sources.files import read_views
from lineament.simulation.clips import write_recording
from lineament.simulation.people import invent_person
from lineament.simulation.studio import draw_person, photograph_person

SEED = 70_001
FRAME_PX, RATE_HZ = (704, 576), 12


def nothing(folder, scale):
    pass


def room(size_px):
    """Textured all over, so that the face search can skip no part of it."""
    rng = np.random.default_rng(SEED)
    tiles = rng.integers(70, 190, (size_px[1] // 24, size_px[0] // 24, 1)) + rng.integers(0, 25, 3)
    return cv2.GaussianBlur(cv2.resize(tiles.astype(np.uint8), size_px, interpolation=cv2.INTER_NEAREST), (0, 0), 1.5)


def seen_in(background, head, share=0.5):
    camera = Camera(rotation_of(Pose(25 - 40 * share, 9)), np.array([150 + 400 * share, 260]), 0.36, 3000.0)
    return cv2.GaussianBlur(draw_person(head, camera, background, Light((0.3, 0.7, 0.7), ambient=0.35)), (0, 0), 0.7)


def pair(folder, scale):
    head, growth = invent_person(SEED), scale**0.5
    Image.fromarray(photograph_person(head, size_px=round(1000 * growth))).save(folder / "mugshot.jpg", quality=93)
    frame = seen_in(room([round(side_px * growth) for side_px in FRAME_PX]), head)
    Image.fromarray(frame).save(folder / "probe.jpg", quality=80)


def photographs(folder, scale):
    for number, yaw_deg in enumerate([0, -12, 12, -24, 24, -36, 36, -45, 45, 90][:scale]):
        pixels = photograph_person(invent_person(SEED), Pose(yaw_deg), 1000)
        Image.fromarray(pixels).save(folder / f"mugshot{number}.jpg", quality=93)


def recording(folder, scale):
    """The person crosses the room once, in 2 s. For the rest of the time a light moves and the sensor is noisy."""
    pair(folder, 1)
    head, empty, rng = invent_person(SEED), room(FRAME_PX), np.random.default_rng(SEED)
    noise = rng.integers(0, 7, (7, *empty.shape), np.uint8)

    def picture(number):
        share = number / (2 * RATE_HZ) - 1
        scene = seen_in(empty, head, share) if 0 <= share <= 1 else empty.copy()
        cv2.circle(scene, (7 * number % FRAME_PX[0], 60), 30, (240, 235, 200), -1)
        return cv2.add(scene, noise[number % len(noise)])

    write_recording(folder / "camera.mp4", map(picture, range(10 * scale * RATE_HZ)), RATE_HZ)


def views(folder, scale):
    """Twelve is the most that a rig can have."""
    write_views(folder / "views", np.linspace(-45, 45, min(3 * scale, 12)), SEED, frames=15)
    fuse(read_views([folder / "views"]))  # compiles, which only `first-fuse` should pay for


def gallery(folder, scale):
    """Two people's enrolments, repeated under other names."""
    views(folder, 1)
    people = Gallery(folder / "config" / "gallery")
    for name, filmed in ("A", folder / "views"), ("B", write_views(folder / "other", (-30, 30), SEED + 1)):
        enrolment = people.enrol(name, fuse(read_views([filmed])))
    with np.load(enrolment.path) as stored:
        for number in range(20 * scale - 2):
            with enrolment.path.with_stem(str(number)).open("wb") as file:
                np.savez_compressed(file, **{**stored, "name": f"B{number}"})
    shutil.rmtree(folder / "other")


def case(folder, scale):
    """Each probe is a file of its own. They repeat the first result, since only storing and reporting are timed."""
    pair(folder, 1)
    make_self_signed_key(folder / "key.p12", "Ada Byrne", "", PASSPHRASE)
    first, probe = (
        compare_files(folder / "a.lineament", folder / "mugshot.jpg", folder / "probe.jpg"),
        folder / "probe.jpg",
    )
    pixels = np.array(Image.open(probe))
    with Case.open(folder / "a.lineament") as opened:
        stored = {"validation": opened.results.validation_of(first), "calibration": None, "models": first.models}
        for number in range(20 * scale - 2):
            pixels[:16, :16] = number
            Image.fromarray(pixels).save(probe, quality=80)
            label = opened.exhibits.add(probe, "probe").label
            opened.faces.choose(label, opened.faces.chosen("P1").face)
            faces = first.reference_face_entries, opened.faces.entries(label)
            note_scores_seen(opened, opened.results.add(first.result, *faces, first.head_entries, **stored).label)


def reported_case(folder, scale):
    case(folder, scale)
    with Case.open(folder / "a.lineament") as opened:
        export_report(opened, folder / "report.pdf", KeyFile(folder / "key.p12", PASSPHRASE))


def dataset(folder, scale):
    write_dataset(folder / "people", 2 * scale, 6, SEED)
