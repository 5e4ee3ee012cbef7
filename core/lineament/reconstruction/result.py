"""What a reconstruction method returns."""

from dataclasses import dataclass

from lineament.head.camera import Camera
from lineament.head.head import Head

MOST_PHOTOGRAPHS = 12  # of one person


@dataclass(frozen=True, eq=False)
class Reconstruction(Head):
    """A head that one method estimated from photographs."""

    method: str
    cameras: tuple[Camera, ...]  # one for each photograph
    landmark_error_mm: float  # how far the head's landmarks lie from the photographs', root mean square
    poor_fit: str | None  # why the head should not be relied on, if so
