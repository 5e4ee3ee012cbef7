"""What the custody section says of a recording, and of the frames taken from it."""

from reportlab.platypus import KeepTogether

from lineament.base.text import counted
from lineament.case.actions import FACE_CHOSEN
from lineament.case.case import Case
from lineament.case.contents import Exhibit, Origin
from lineament.report.dossier import Dossier
from lineament.report.layout import Cell, Picture, Story, table
from lineament.report.text import HASH, NOTE, Text
from lineament.video.index import clock
from lineament.video.reading import notes_on, usual_reading


def recording_facts(case: Case, label: str) -> list[tuple[str, str]]:
    index, search = case.recordings.index(label), case.recordings.search_of(label)
    scanning = "interlaced" if index.interlaced else "not marked as interlaced"
    length = f"{counted(len(index), 'frame')} to {clock(index.times_s[-1])}"
    notes = notes_on(index, search.reading if search else usual_reading(index))
    found = "Not searched for faces"
    if search:
        found = f"The software found {counted(len(search.tracks), 'track')} of a face. It may have missed people."
        if search.damaged_frames:
            found += f" It passed over {counted(search.damaged_frames, 'damaged frame')}."
    return [
        ("Video", "{}; {} × {} pixels; {}; {}".format(length, *index.size_px, index.codec, scanning)),
        ("Faces", found),
        ("Notes", " ".join(notes)),
    ]


def frames_of(dossier: Dossier, probe: Exhibit, origin: Origin) -> Story:
    case = dossier.case
    frames = [each for each in case.exhibits.all("probe", with_withdrawn=True) if each.main == probe.label]
    rows = [_row(dossier, each, each.origin) for each in frames if each.origin]
    how = "The examiner picked this frame."
    if origin.track:
        ranked = "The software followed one face, in track {} of {}, and ranked its frames by picture quality alone."
        how = ranked.format(origin.track, origin.video)
    together = " These frames give one score: the mean of theirs." if len(frames) > 1 else ""
    note = (
        f"{how}{together} Frames count from 0 in the order of showing. Read as {origin.reading}; decoded by "
        f"{origin.decoder}. A decoded frame is hashed as rows of 8-bit RGB."
    )
    header = "Face", "Exhibit", "Frame, time", "Rank", "SHA-256 of the decoded frame"
    return [KeepTogether([Text(note, NOTE), table(header, rows, (44, 54, 62, 32, 288))])]


def _row(dossier: Dossier, frame: Exhibit, origin: Origin) -> list[Cell]:
    case = dossier.case
    chosen = case.log.latest(FACE_CHOSEN, frame.label)
    face = Picture(dossier.face_crop(chosen.number), (36, 36)) if chosen else ""
    label = f"{frame.label} (withdrawn)" if case.exhibits.withdrawal(frame.label) else frame.label
    return [
        face,
        label,
        f"{origin.frame:,}\n{clock(origin.time_s)}",
        str(origin.rank or "–"),
        Text(origin.sha256, HASH),
    ]
