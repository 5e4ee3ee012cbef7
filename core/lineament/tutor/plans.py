"""Plans same-or-different exercises. Only the face can tell: every other draw is made without regard to the answer."""

from dataclasses import dataclass, replace

import numpy as np

from lineament.tutor.setups import Colour, Footage, Occasion, Person


@dataclass(frozen=True)
class Level:
    """How hard the exercises are."""

    title: str
    resemblance: float  # the correlation between the shapes of a person and their look-alike
    eye_distance_px: tuple[float, float]  # these two are the ranges of the probes
    quality: tuple[float, float]
    most_turn_deg: float


LEVELS = {  # a record stores the keys
    "clear": Level("Clear", 0.0, (56, 70), (0.8, 1.0), 18),
    "cctv": Level("Typical CCTV", 0.3, (28, 38), (0.55, 0.85), 28),
    "poor": Level("Poor CCTV", 0.5, (14, 20), (0.3, 0.65), 38),
}


@dataclass(frozen=True)
class Plan:
    """One exercise's truth, and how its two pictures are to be made."""

    number: int
    level: str
    same: bool
    person: Person
    mugshot: Occasion
    footage: Footage

    @property
    def look_alike(self) -> Person:
        return replace(self.person, look_alike=LEVELS[self.level].resemblance)


def plan_exercise(number: int, level: str) -> Plan:
    """The same for every trainee, so that a tutor can discuss one by its number."""
    rng, ranges = np.random.default_rng([number, *level.encode()]), LEVELS[level]
    person, mugshot = Person(int(rng.integers(2**31))), _occasion(rng, 4, (-3, 3), (1200, 2000), 0.15)
    occasion = _occasion(rng, ranges.most_turn_deg, (0, ranges.most_turn_deg * 0.6), (1500, 5000), 0.6)
    footage = Footage(occasion, rng.uniform(*ranges.eye_distance_px), rng.uniform(*ranges.quality))
    return Plan(number, level, bool(rng.random() < 0.5), person, mugshot, footage)


def _occasion(
    rng: "np.random.Generator",
    most_turn_deg: float,
    tilt_deg: tuple[float, float],
    distance_mm: tuple[float, float],
    most_smile: float,
) -> Occasion:
    return Occasion(
        smile=max(0.0, rng.uniform(-most_smile, most_smile)),
        turn_deg=rng.uniform(-most_turn_deg, most_turn_deg),
        tilt_deg=rng.uniform(*tilt_deg),
        light_deg=rng.uniform(-35, 35),
        distance_mm=rng.uniform(*distance_mm),
        field_mm=rng.uniform(315, 375),  # or the head's size in the frame would tell
        shirt_rgb=_colour(rng, (50, 130), 30),
        wall_rgb=_colour(rng, (150, 215), 10),
        day=int(rng.integers(2**31)),
    )


def _colour(rng: "np.random.Generator", grey: tuple[float, float], tint: float) -> Colour:
    red, green, blue = (rng.uniform(*grey) + rng.uniform(-tint, tint, 3)).astype(int).tolist()
    return red, green, blue
