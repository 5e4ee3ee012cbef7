"""The faces in the further poses that a NIST record holds beside its mugshot."""

import logging
from collections.abc import Iterator
from pathlib import Path

from lineament.evidence.images import decode_photograph, further_poses, read_image_file
from lineament.face.face import Portrait
from lineament.face.finder import find_subjects
from lineament.progress import SILENT, Progress

LEFT_OUT = "{name}: left out of the reconstruction, since {count} faces were found in it."


def further_portraits(path: Path, progress: Progress = SILENT) -> list[Portrait]:
    """None for an ordinary image."""
    portraits = []
    for _, found in portraits_by_pose(read_image_file(path), path.name, progress):
        if isinstance(found, Portrait):
            portraits.append(found)
        else:
            logging.getLogger(__name__).warning(found)
    return portraits


def portraits_by_pose(content: bytes, name: str, progress: Progress) -> Iterator[tuple[int, Portrait | str]]:
    """Each pose's number, with its portrait or why it has none. The mugshot can be compared without it."""
    for pose in progress.each(further_poses(content, name), "Finding the face in each pose"):
        photograph = decode_photograph(content, name, pose)
        faces = find_subjects(photograph.pixels)
        lone = len(faces) == 1
        yield pose, Portrait(photograph, faces[0]) if lone else LEFT_OUT.format(name=photograph.name, count=len(faces))
