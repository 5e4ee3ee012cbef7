"""What is known of a recording before any frame is shown."""

from dataclasses import dataclass

from lineament.base.arrays import Floats, Ints

UNKNOWN = -(2**62)  # in place of a timestamp


@dataclass(frozen=True, eq=False)
class Index:
    """Where each frame lies in the file, and what the file says of itself."""

    packets: Ints  # for each frame, the number of the packet that holds it
    times_s: Floats  # for each frame, from the first
    keys: Ints  # a row for each packet that decoding can start at: its number, its frame, its byte and its timestamp
    size_px: tuple[int, int]  # as stored
    pixel_aspect: float | None  # a pixel's width over its height, where the file states it
    interlaced: bool
    codec: str
    timed: bool  # False: the file has no timestamps, so the times rest on a nominal rate
    cut_short: bool
    stated_length_s: float | None
    video_streams: int
    lost_at_start: int  # frames before the first key frame

    def __len__(self) -> int:
        return len(self.packets)

    @property
    def notes(self) -> list[str]:
        """What an examiner should know of the file, in whole sentences."""
        notes = []
        if self.cut_short:
            stated = f" of a stated {clock(self.stated_length_s)}" if self.stated_length_s else ""
            last = f"frame {len(self) - 1}, at {clock(self.times_s[-1])}{stated}"
            notes.append(f"The file is cut short: its good frames end with {last}.")
        if self.lost_at_start:
            notes.append(f"The file begins between key frames, so {self.lost_at_start} frames before frame 0 are lost.")
        if not self.timed:
            notes.append("The file has no timestamps, so its times are nominal.")
        if self.video_streams > 1:
            notes.append(f"Only the first of the file's {self.video_streams} video streams is read.")
        return notes


def clock(time_s: float) -> str:
    minutes, milliseconds = divmod(round(time_s * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02d}:{milliseconds / 1000:06.3f}".removeprefix("0:")
