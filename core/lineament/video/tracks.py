"""One person's passage through a recording, and which of its frames show the face best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.face.face import Face
from lineament.video.index import Index, clock
from lineament.video.reading import Reading

MOST_FRAMES = 5  # in one probe
LEAST_SHARE = 0.7  # of the best frame's quality: a frame much poorer than that adds only noise
LEAST_APART_S = 0.15  # frames closer than this share their noise
# These only rank one person's frames, and are set by judgement. At each "telling" value, its factor is 1/e from an end.
TELLING_EYE_DISTANCE_PX, TELLING_TURN_DEG = 20, 55
HARMLESS_BLUR, LEAST_SHARPNESS, ENOUGH_BRIGHTNESS = 0.4, 0.05, 0.25


@dataclass(frozen=True)
class Look:
    """A frame in which the face was detected afresh and measured."""

    frame: int
    quality: float  # 0 to 1
    eye_distance_px: float  # as if frontal
    yaw_deg: float
    box: tuple[float, float, float, float, float]  # the detector's x, y and side in px, its roll in rad, and its score


@dataclass(frozen=True, eq=False)
class Track:
    """One person's face, followed from frame to frame."""

    frames: Ints  # rising
    boxes_px: Floats  # in each of them: x, y and side
    looks: tuple[Look, ...]  # the best first
    thumbnail: Rgb  # from the best

    def box_in(self, frame: int) -> Floats | None:
        if not self.frames[0] <= frame <= self.frames[-1]:
            return None
        place = int(np.searchsorted(self.frames, frame))
        return self.boxes_px[place] if self.frames[place] == frame else None

    def best_looks(self, index: Index, most: int = MOST_FRAMES) -> list[Look]:
        """By the picture's quality alone. Choosing by score would pick the frame that flatters the mugshot."""
        good = [look for look in self.looks if look.quality >= LEAST_SHARE * self.looks[0].quality]
        return spaced(good, index, most)

    def span_text(self, index: Index) -> str:
        return " to ".join(clock(index.times_s[frame])[:-2] for frame in self.frames[[0, -1]])


@dataclass(frozen=True, eq=False)
class Search:
    """All the tracks that were found in a recording."""

    reading: Reading
    tracks: tuple[Track, ...]  # numbered from 1 as they appear, and from the left among those who come together
    one_person: bool  # the tracks follow one another and look alike, as when someone turns away and back
    damaged_frames: int  # they were passed over

    def boxes_in(self, frame: int) -> dict[int, Floats]:
        """By track, from 1."""
        numbered = enumerate(self.tracks, 1)
        return {number: box for number, track in numbered if (box := track.box_in(frame)) is not None}

    def place_in_frame(self, track: int, frame: int) -> tuple[int, int]:
        """The number of this track's face from the left, and how many faces the frame has. All count from 1."""
        across_px = {number: box[0] for number, box in self.boxes_in(frame).items()}
        return sum(x_px <= across_px[track] for x_px in across_px.values()), len(across_px)


def spaced(looks: Sequence[Look], index: Index, most: int) -> list[Look]:
    """The first few, leaving out any that is too near in time to one before it."""
    chosen: list[Look] = []
    for look in looks:
        if all(abs(index.times_s[look.frame] - index.times_s[other.frame]) >= LEAST_APART_S for other in chosen):
            chosen.append(look)
        if len(chosen) == most:
            break
    return chosen


def frame_quality(face: Face) -> float:
    """0 to 1, from size, sharpness, pose, exposure and the detector's confidence, which covering lowers."""
    measured, pose = face.quality, face.pose
    size = 1 - np.exp(-measured.frontal_eye_distance_px / TELLING_EYE_DISTANCE_PX)
    sharpness = np.clip((1 - measured.blur) / (1 - HARMLESS_BLUR), LEAST_SHARPNESS, 1)
    facing = np.exp(-(pose.yaw_deg**2 + pose.pitch_deg**2) / TELLING_TURN_DEG**2)
    exposure = min(measured.brightness / ENOUGH_BRIGHTNESS, 1) * (1 - measured.clipped_fraction) ** 2
    return float(size * np.sqrt(sharpness * face.confidence) * facing * exposure)


def listing(tracks: Sequence[Track], index: Index) -> list[str]:
    return [
        f"{number} at ({track.boxes_px[0, 0]:.0f}, {track.boxes_px[0, 1]:.0f}) from {track.span_text(index)}"
        for number, track in enumerate(tracks, 1)
    ]
