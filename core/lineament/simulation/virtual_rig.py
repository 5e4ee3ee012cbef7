"""A rig of simulated Kinects around an invented person, for training without hardware."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from threading import Event

import numpy as np

from lineament.base.pose import Pose
from lineament.models.store import ensure_models
from lineament.progress import SILENT, Progress
from lineament.rgbd.frames import Frame
from lineament.rgbd.sources.feeds import MASTER, SUBORDINATE, Feed, Source, paced
from lineament.simulation.depth_sensor import DISTANCE_MM, SimulatedKinect, seated
from lineament.simulation.people import invent_person
from lineament.simulation.studio import STUDIO_LIGHT

YAWS_DEG = (0.0, -45.0, 45.0)
PERIOD_US, JITTER_US = 33_333, 40
DROPPED_SHARE = 0.01
CLOCK_OFFSET_US = 2000  # the spread of the subordinates' clocks about the master's
# Drawing a frame takes longer than showing it, so a short sway is filmed once and played to and fro.
POSES, FRAMES_PER_POSE, SWAY_DEG = 8, 3, (2.5, 1.0)


def virtual_rig(person: int = 1, yaws_deg: Sequence[float] = YAWS_DEG, progress: Progress = SILENT) -> Source:
    """The same number gives the same person, under another light and with other noise each time."""
    ensure_models(progress.part(0, 0.1))
    rng, head = np.random.default_rng(), seated(invent_person(person))
    light = replace(STUDIO_LIGHT, direction=(rng.uniform(-0.4, 0.4), 0.3, 1.0), ambient=0.45)
    kinects = [SimulatedKinect.numbered(number) for number, _ in enumerate(yaws_deg, 1)]
    sways_deg = np.outer(np.cos(np.linspace(0, np.pi, POSES)), SWAY_DEG).tolist()
    moments = [
        [
            k.film(head, Pose(yaw + turn, 4 + nod), DISTANCE_MM, light, rng)
            for k, yaw in zip(kinects, yaws_deg, strict=True)
        ]
        for turn, nod in progress.part(0.1, 1).each(sways_deg, "Filming an invented person")
    ]
    began_s = time.monotonic()
    feeds = [
        Feed(
            film[0].sensor,
            partial(_play, film, began_s, int(rng.normal(0, CLOCK_OFFSET_US if at else 0)), rng.spawn(1)[0]),
            SUBORDINATE if at else MASTER,
            PERIOD_US,
        )
        for at, film in enumerate(zip(*moments, strict=True))
    ]
    return Source(f"Virtual rig, invented person {person}", tuple(feeds), live=True)


def _play(
    film: Sequence[Frame], began_s: float, offset_us: int, rng: np.random.Generator, stop: Event
) -> Iterator[Frame]:
    loop, first_us = [*film, *reversed(film)], 1_000_000 + offset_us
    frames = (
        replace(
            loop[at // FRAMES_PER_POSE % len(loop)], time_us=first_us + at * PERIOD_US + int(rng.normal(0, JITTER_US))
        )
        for at in count()
        if rng.random() > DROPPED_SHARE
    )
    return paced(frames, first_us, began_s, stop)
