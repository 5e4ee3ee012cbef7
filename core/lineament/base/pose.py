"""How a head is turned to a camera."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pose:
    """Applied in this order: yaw, pitch, roll."""

    yaw_deg: float = 0.0  # positive: the nose points to image right
    pitch_deg: float = 0.0  # positive: the face looks down, as it does to a camera above it
    roll_deg: float = 0.0  # positive: anticlockwise in the image
