"""What a data set's layout or list says of one image, and of one person."""

from dataclasses import dataclass
from pathlib import Path

Box = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Sample:
    """One image or recording of a known person."""

    path: Path
    subject: str
    condition: str = ""  # results are also given for each of these
    camera: str = ""
    box_px: Box | None = None  # where the subject's face is
    further: tuple["Sample", ...] = ()  # a reference's other photographs


@dataclass(frozen=True)
class Subject:
    split: str = ""
    group: str = ""  # gender and ethnicity
