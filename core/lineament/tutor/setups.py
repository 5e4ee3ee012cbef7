"""Who is pictured, and how. Plain values, so that the window can hold them without loading a heavy library."""

from dataclasses import dataclass

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Person:
    """An invented person. The lengths are added to those that the seed gives."""

    seed: int = 2
    jaw_width_mm: float = 0.0
    nose_projection_mm: float = 0.0
    chin_height_mm: float = 0.0
    look_alike: float | None = None  # someone else of the same colouring, whose shape has this correlation with theirs


@dataclass(frozen=True)
class Occasion:
    """Everything about a picture that is neither the person nor the recorder."""

    smile: float = 0.0  # 1 is a usual smile
    turn_deg: float = 0.0
    tilt_deg: float = 0.0  # positive: the camera is above
    light_deg: float = -10.0  # to the right of the camera
    distance_mm: float = 1500.0
    field_mm: float = 340.0  # the picture's width at the eyes
    shirt_rgb: Colour = (62, 72, 88)
    wall_rgb: Colour = (206, 210, 214)
    day: int = 0  # seeds what changes from day to day: the skin's flush and grain, and the hair's shade


CORRIDOR = Occasion(
    turn_deg=20, tilt_deg=10, light_deg=25, distance_mm=3000, shirt_rgb=(104, 70, 58), wall_rgb=(168, 166, 156), day=1
)
CUSTODY = Occasion()


@dataclass(frozen=True)
class Footage:
    """A CCTV camera's picture."""

    occasion: Occasion = CORRIDOR
    eye_distance_px: float = 24.0
    quality: float = 0.6  # from 0, blurred, noisy and heavily compressed, to 1
