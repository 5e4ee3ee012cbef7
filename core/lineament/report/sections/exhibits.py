"""The instructions, the exhibits with their custody, and the quality of the images."""

from PIL import Image, ImageDraw
from reportlab.platypus import CondPageBreak

from lineament.base.files import sha256_of
from lineament.base.text import without_folders
from lineament.case.case import Case
from lineament.case.contents import Exhibit
from lineament.report.dossier import Dossier
from lineament.report.fonts import BOLD
from lineament.report.layout import WIDTH, Cell, Heading, Picture, Story, beside, facts, table
from lineament.report.sections.recordings import frames_of, recording_facts
from lineament.report.text import AMBER, HASH, NOTE, SUBHEADING, Style, Text
from lineament.report.wording import USUAL_QUESTION, eye_distance, when
from lineament.rgbd.capture import SIMULATED_NOTICE, Capture

THUMBNAIL_PX = 640
BESIDE_LETTERS = 600  # more would not fit beside the picture


def instructions(dossier: Dossier) -> Story:
    details = dossier.details
    return [
        facts(
            [
                ("Case", details.case_number),
                ("Title", details.title),
                ("Requested by", details.requested_by or "Not stated"),
                ("Question", details.question or USUAL_QUESTION),
                ("Facts supplied", details.facts_supplied or "None stated"),
                ("Examiner", details.examiner or "Not stated"),
                ("Qualifications", details.qualifications or "Not stated"),
                ("Work relied on", details.work_relied_on or "None stated"),
            ]
        ),
        *([Text("Notes", SUBHEADING), Text(details.notes)] if details.notes else []),
    ]


def custody(dossier: Dossier) -> Story:
    case, story = dossier.case, []
    for exhibit in case.exhibits.all(with_withdrawn=True):
        if exhibit.origin and exhibit.main != exhibit.label:  # it is listed with its probe
            continue
        role = exhibit.role if exhibit.main == exhibit.label else f"another photograph of reference {exhibit.main}"
        particulars = _particulars(case, exhibit)
        story += [CondPageBreak(160), Heading(f"{exhibit.label}: {role}", SUBHEADING, level=1)]
        if exhibit.role == "video":
            story.append(facts(particulars, label_width=54))
            continue
        picture = Picture(_thumbnail(case, exhibit), (132, 116))
        if (
            sum(len(value) + 70 * value.count("\n") for _, value in particulars if isinstance(value, str))
            < BESIDE_LETTERS
        ):
            story.append(beside([picture, facts(particulars, WIDTH - 138, 54)], (138, WIDTH - 138), after=0))
        else:
            story += [picture, facts(particulars)]
        if capture := dossier.captures.get(exhibit.label):
            story += _frames(capture)
        if exhibit.origin:
            story += frames_of(dossier, exhibit, exhibit.origin)
    if not story:
        return [Text("The case has no exhibits.")]
    opening = (
        "The case file holds each exhibit exactly as it was received. Its SHA-256 hash is a fingerprint that would "
        "change if one byte did. The pictures here are reduced copies; a yellow box, added here, shows the chosen face."
    )
    return [Text(opening), *story]


def quality(dossier: Dossier) -> Story:
    case, rows = dossier.case, []
    for exhibit in case.exhibits.all(with_withdrawn=True):
        if chosen := case.faces.chosen(exhibit.label):
            measured, pose = chosen.face.quality, chosen.face.pose
            angles = (f"{round(angle)}°" for angle in (pose.yaw_deg, pose.pitch_deg, pose.roll_deg))
            levels = f"{measured.blur:.2f}", f"{measured.brightness:.2f}", f"{measured.clipped_fraction:.0%}"
            moved = str(len(chosen.face.moved_landmarks) or "none")
            rows.append((exhibit.label, eye_distance(chosen.face), *angles, *levels, moved))
    if not rows:
        return [Text("No face was chosen in any exhibit.")]
    header = "Exhibit", "Eye distance", "Turn", "Tilt", "Roll", "Blur", "Brightness", "Clipped", "Landmarks moved"
    key = (
        "Measured by the software on the chosen face. The distance between the eyes is as it would be with the face "
        "turned to the camera. Turn is positive toward the image's right, and tilt downward. "
        "Blur runs from 0 (sharp) to 1 (featureless), and a small face counts as blurred. Brightness runs from 0 to 1. "
        "Clipped is the share of the face that is pure black or white. Landmarks moved are points placed by hand."
    )
    return [table(header, rows, (1, 1.8, 0.8, 0.8, 0.8, 0.9, 1.3, 1.1, 2), text_columns=1), Text(key, NOTE)]


def _particulars(case: Case, exhibit: Exhibit) -> list[tuple[str, str | Text]]:
    chosen, withdrawal = case.faces.chosen(exhibit.label), case.exhibits.withdrawal(exhibit.label)
    if exhibit.role == "video":
        size, content = "", recording_facts(case, exhibit.label)
    else:
        size = "{1} × {0} pixels, ".format(*case.exhibits.photograph(exhibit.label).pixels.shape)
        face = f"Number {chosen.number} of {chosen.faces_found} found, from the left" if chosen else "None chosen"
        content = [("Face", face)]
    return [
        ("File", exhibit.name),
        ("Size", f"{size}{exhibit.size_bytes:,} bytes" + (", as a PNG file" if exhibit.origin else "")),
        ("SHA-256", Text(exhibit.sha256, HASH)),
        ("Source", without_folders(exhibit.source)),
        ("Handler", exhibit.handler),
        ("Added", when(exhibit.added)),
        *content,
        ("Withdrawn", f"{when(withdrawal.time)}: {withdrawal.summary}" if withdrawal else ""),
    ]


def _frames(capture: Capture) -> Story:
    rows: list[list[Cell]] = []
    for frame in capture.frames:
        hashes = map(sha256_of, (frame.colour, frame.depth_mm.astype("<u2").tobytes()))
        rows.append([frame.sensor.serial, f"{frame.time_us:,}", [Text(sha256, HASH) for sha256 in hashes]])
    seam = "do not overlap" if capture.seam_mm is None else f"lie a median of {capture.seam_mm:.1f} mm apart"
    note = (
        f"A depth capture, which measured {capture.coverage:.0%} of the face. Its views {seam}. The picture is the "
        "first camera's. Depth is hashed as 16-bit little-endian millimetres, row by row."
    )
    notice = [Text(SIMULATED_NOTICE, Style(8.6, BOLD, AMBER, after=4))] if capture.simulated else []
    header = "Camera", "Its clock (µs)", "SHA-256 of the colour file, and of the depth"
    return [Text(note, NOTE), *notice, table(header, rows, (108, 84, 288))]


def _thumbnail(case: Case, exhibit: Exhibit) -> Image.Image:
    whole = Image.fromarray(case.exhibits.photograph(exhibit.label).pixels)
    scale = THUMBNAIL_PX / max(whole.size)
    size = max(round(whole.width * scale), 1), max(round(whole.height * scale), 1)
    image = whole.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    if chosen := case.faces.chosen(exhibit.label):
        left, top, right, bottom = (side * scale for side in chosen.face.box_px)
        ImageDraw.Draw(image).rectangle((left - 6, top - 6, right + 6, bottom + 6), outline="#ffd400", width=3)
    return image
