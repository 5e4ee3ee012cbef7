"""A head that was fused from depth cameras' views."""

from dataclasses import dataclass

from lineament.base.arrays import Floats
from lineament.head.head import Head
from lineament.rgbd.frames import Frame

SIMULATED_NOTICE = "Simulated: the virtual rig filmed an invented person."


@dataclass(frozen=True, eq=False)
class Capture:
    """The cameras' frames, how they stood, and the head that was fused from them."""

    frames: tuple[Frame, ...]  # as the cameras gave them, the most frontal first
    poses: Floats  # frames x 4 x 4: from the head's frame to each depth camera's
    head: Head  # measured where `seen`, and the model's guess elsewhere
    coverage: float  # the share of the face that was measured
    seam_mm: float | None  # the median gap between views where they overlap; None if they do not

    @property
    def simulated(self) -> bool:
        return any(frame.sensor.simulated for frame in self.frames)

    @property
    def meeting(self) -> str:
        if len(self.frames) == 1:
            return "One view"
        seam = "do not overlap" if self.seam_mm is None else f"meet within {self.seam_mm:.1f} mm"
        return f"{len(self.frames)} views that {seam}"

    @property
    def summary(self) -> str:
        return f"{self.meeting}; {self.coverage:.0%} of the face was measured."
