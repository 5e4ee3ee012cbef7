"""The reconstructions, each labelled synthetic."""

from typing import Any

from PIL import Image
from reportlab.platypus import KeepTogether

from lineament.base.pose import Pose
from lineament.case.contents import Comparison
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.render import Light, render_head
from lineament.reconstruction.registry import TITLES
from lineament.report.dossier import Dossier
from lineament.report.layout import WIDTH, Heading, Picture, Story, beside
from lineament.report.text import AMBER, CENTRE, LABEL, NOTE, SUBHEADING, Style, Text
from lineament.report.wording import listed

RENDER_PX = 300
LABELS_PT = 64
GROUND = 242, 244, 248


def reconstructions(dossier: Dossier) -> Story:
    users: dict[tuple[int, ...], list[Comparison]] = {}
    for comparison in dossier.comparisons:
        users.setdefault(tuple(sorted(comparison.head_entries.values())), []).append(comparison)
    if not users:
        return [Text("No reconstruction was used.")]
    story: Story = [
        Text(
            "Four methods each estimated a 3D head from the reference, so that it could be viewed from the probe's "
            "angle. These pictures are synthetic: they are not photographs. The bottom row marks in blue the surface "
            "that no camera saw, which the software filled in. Where the four differ, the shape is uncertain."
        )
    ]
    return story + [KeepTogether(_sheet(dossier, used_in)) for used_in in users.values()]


def _sheet(dossier: Dossier, used_in: list[Comparison]) -> Story:
    case, first = dossier.case, used_in[0]
    fitted = {TITLES[name]: case.heads.at(first.head_entries[name]) for name in TITLES if name in first.head_entries}
    heads: dict[str, Head] = dict(fitted)
    if capture := dossier.captures.get(first.reference):
        heads[f"Depth capture ({'simulated' if capture.simulated else 'measured where seen'})"] = capture.head
    views = [
        ("From the front", Pose(), "textured"),
        (f"At the angle\nof {first.probe}", case.faces.at(first.probe_face_entries[0]).face.pose, "textured"),
        ("The shape alone", Pose(yaw_deg=35), "clay"),
        ("Surface that\nno camera saw", Pose(yaw_deg=65), "unseen"),
    ]
    column = (WIDTH - LABELS_PT) / len(heads)
    widths, box = [LABELS_PT, *[column] * len(heads)], (column - 4, column - 4)
    titles = [Text(title.replace(" (", "\n("), LABEL.aligned(CENTRE)) for title in heads]
    sheet = [Heading(f"From reference {first.reference}", SUBHEADING, level=1), beside(["", *titles], widths, after=2)]
    for title, pose, style in views:
        pictures = [Picture(_render(head, pose, style), box, synthetic=True) for head in heads.values()]
        sheet.append(beside([Text(title, LABEL), *pictures], widths, "MIDDLE", after=4))
    sheet += [
        Text(f"{title}: {head.poor_fit}", Style(8.2, colour=AMBER)) for title, head in fitted.items() if head.poor_fit
    ]
    sources = ", ".join(case.log.entry(entry).subject for entry in first.reference_face_entries)
    entries = ", ".join(map(str, sorted(first.head_entries.values())))
    used = listed(comparison.label for comparison in used_in)
    return [*sheet, Text(f"Fitted to {sources} (log entries {entries}). Used in {used}.", NOTE)]


def _render(head: Head, pose: Pose, style: Any) -> Image.Image:
    size_px = 2 * RENDER_PX  # then halved, for smooth edges
    light = None if style == "clay" else Light((0.0, 0.3, 1.0), ambient=0.4)
    pixels, alpha = render_head(head, Camera.facing(pose, size_px), (size_px, size_px), style=style, light=light)
    pixels[alpha == 0] = GROUND
    return Image.fromarray(pixels).reduce(2)
