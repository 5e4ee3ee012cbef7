"""Draws methods.jpg: the four methods side by side, on invented people."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lineament.base.arrays import Rgb
from lineament.base.pose import Pose
from lineament.evidence.photograph import Photograph
from lineament.face.finder import choose_face, find_subjects
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.render import Light, render_head
from lineament.reconstruction.methods import reconstruct_each
from lineament.reconstruction.registry import METHODS
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament_resources import RESOURCES

SEEDS, CELL_PX, PAPER_RGB, HEADING_PX = (5, 7), 240, (238, 240, 243), 44
CROP_PX = 30  # off each side of a drawn head


def drawn(head: Head, clay: bool) -> Rgb:
    camera, size_px = Camera.facing(Pose(70 if clay else 30), 2 * CELL_PX, 330), (2 * CELL_PX,) * 2
    colour, alpha = render_head(
        head, camera, size_px, style="clay" if clay else "textured", light=None if clay else Light()
    )
    picture = Image.fromarray(np.where(alpha[..., None] > 0, colour, PAPER_RGB).astype(np.uint8)).reduce(2)
    return np.asarray(picture)[:, CROP_PX:-CROP_PX]


def row_of(seed: int) -> Rgb:
    person = invent_person(seed)
    photograph = Photograph("invented", photograph_person(person, size_px=3 * CELL_PX))
    heads = list(reconstruct_each([choose_face(photograph, find_subjects(photograph.pixels), None)]))
    given = np.asarray(Image.fromarray(photograph.pixels).reduce(3))[:, CROP_PX:-CROP_PX]
    textured = np.hstack([given, *(drawn(head, clay=False) for head in (*heads, person))])
    return np.vstack(
        [textured, np.hstack([np.full_like(given, PAPER_RGB), *(drawn(h, clay=True) for h in (*heads, person))])]
    )


if __name__ == "__main__":
    body = np.vstack([row_of(seed) for seed in SEEDS])
    sheet = Image.fromarray(np.vstack([np.full_like(body[:HEADING_PX], PAPER_RGB), body]))
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(RESOURCES / "fonts" / "NotoSans-Bold.ttf", 15)
    for column, title in enumerate(("Synthetic mugshot", *METHODS, "True head")):
        pen.text(((column + 0.5) * (CELL_PX - 2 * CROP_PX), HEADING_PX / 2), title, (40, 46, 56), font, "mm")
    sheet.save(Path(__file__).with_name("methods.jpg"), quality=88)
