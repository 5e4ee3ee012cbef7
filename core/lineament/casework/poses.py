"""Makes an exhibit of each further pose in a reference's NIST record. They share its one untouched file."""

from lineament.case.actions import POSE_LEFT_OUT
from lineament.case.case import Case
from lineament.face.face import Portrait
from lineament.face.poses import portraits_by_pose
from lineament.progress import SILENT, Progress


def add_further_poses(case: Case, label: str, progress: Progress = SILENT) -> None:
    """Adds only what is missing, so that it can finish what a cancelled call began."""
    record = case.exhibits.get(label)
    theirs = (each for each in case.exhibits.all("reference", with_withdrawn=True) if each.main == record.main)
    added = {each.pose: each.label for each in theirs if each.content == record.content}
    for pose, found in portraits_by_pose(case.content(label), record.name, progress):
        if isinstance(found, Portrait):
            pose_label = added.get(pose) or case.exhibits.add_pose(label, pose).label
            if not case.faces.chosen(pose_label):
                case.faces.choose(pose_label, found.face)
        elif not any((each.subject, each.summary) == (label, found) for each in case.log.entries):
            case.log.add(POSE_LEFT_OUT, found, label)
