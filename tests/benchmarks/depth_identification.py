"""Identification on the virtual rig: Lineament's fusion beside the paper's plain method and its two baselines.

python tests/benchmarks/depth_identification.py ../shared/data [--split test] [--people 40]
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from depth_people import EXPRESSIONS, GALLERY_PHOTOGRAPHS, PROBE_PHOTOGRAPHS, person, skin_of

from lineament.errors import LineamentError
from lineament.head.render import Light
from lineament.rgbd.fusion.fuse import fuse, fuse_located, locate_heads
from lineament.rgbd.fusion.paper import PLAIN_METHODS, fuse_plainly
from lineament.rgbd.fusion.relief import relief_of_head
from lineament.rgbd.identification.description import describe
from lineament.rgbd.identification.ranking import SHARES, Shares, identify
from lineament.simulation.depth_sensor import film_views
from lineament.simulation.people import invent_person
from lineament.training.heads.london import london_people

CONDITIONS = [(30, "neutral"), (60, "neutral"), (90, "neutral"), *((30, name) for name in list(EXPRESSIONS)[1:])]
PAPER_FEATURES = {
    "colour": Shares(1, 0, 0, False),
    "geodesics": Shares(0, 1, 0, False),
    "both": Shares(0.9, 0.1, 0, False),
}
OUR_FEATURES = {
    "colour": Shares(1, 0, 0),
    "geodesics": Shares(0, 1, 0),
    "geometry": Shares(0, 0.1, 0.9),
    "both": SHARES,
}
LOOK_ALIKE_SEEDS = range(1001, 1041)


def descriptions(frames, methods):
    """None where the views are refused, which counts as an error."""
    try:
        finds = locate_heads(frames)
        found = {method: describe(fuse_plainly(frames, finds, method)) for method in methods}
    except LineamentError:
        return defaultdict(lambda: None)
    try:
        return found | {"joint": describe(relief_of_head(fuse_located(frames, finds).head))}
    except LineamentError:
        return found | {"joint": None}


def film_person(data, subject):
    seed, skin = int(subject), skin_of(data, subject, PROBE_PHOTOGRAPHS)
    frontal = film_views(person(data, seed, skin_of(data, subject, GALLERY_PHOTOGRAPHS)), [0], 100 * seed)
    gallery, probes = descriptions(frontal, ["paper"]), []
    for sitting, (yaw_deg, expression) in enumerate(CONDITIONS, 1):
        rng = np.random.default_rng([seed, sitting])
        light = Light((rng.uniform(-0.7, 0.7), rng.uniform(0, 0.7), 0.8), rng.uniform(0.3, 0.6))
        head = person(data, seed, skin, expression, sitting)
        probes.append(descriptions(film_views(head, (-yaw_deg, yaw_deg), 100 * seed + sitting, light), PLAIN_METHODS))
    return gallery, probes


def print_row(title, values):
    print(f"| {title} | " + " | ".join(f"{100 * value:.3g}" for value in values) + " |", flush=True)


def open_set_rates(names, gallery, faces):
    """Each face is looked for twice: in the whole gallery, and as a stranger in the gallery without its person."""
    outcomes = []
    for at, face in enumerate(faces):
        if face is None:
            outcomes.append([0, 0, 0, 0, 0])
            continue
        known = identify(names, gallery, face)
        stranger = identify(names[:at] + names[at + 1 :], gallery[:at] + gallery[at + 1 :], face)
        named_wrongly = known.name not in (None, names[at])
        outcomes.append(
            [known.name == names[at], named_wrongly, not known.near, bool(stranger.name), not stranger.near]
        )
    return np.mean(outcomes, axis=0)


def look_alikes():
    """Invented people share one mean skin, so their colour hardly tells them apart."""
    gallery, faces = [], []
    for seed in LOOK_ALIKE_SEEDS:
        head = invent_person(seed)
        gallery.append(describe(relief_of_head(fuse(film_views(head, [0], seed)).head)))
        faces.append(describe(relief_of_head(fuse(film_views(head, (-30, 30), 2 * seed)).head)))
    return open_set_rates(list(map(str, LOOK_ALIKE_SEEDS)), gallery, faces)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--people", type=int, default=40)
    arguments = parser.parse_args()
    names = [row["subject"] for row in london_people(arguments.data / "london", arguments.split)][: arguments.people]
    galleries, probes = zip(*(film_person(arguments.data, name) for name in names), strict=True)
    by_condition = list(zip(*probes, strict=True))
    print(f"Rank-1 %, {len(names)} people | " + " | ".join(f"±{yaw} {expression}" for yaw, expression in CONDITIONS))
    for method in ("joint", *PLAIN_METHODS):
        gallery = [each["joint" if method == "joint" else "paper"] for each in galleries]
        for title, shares in (OUR_FEATURES if method == "joint" else PAPER_FEATURES).items():
            hits = [
                [
                    each[method] is not None and identify(names, gallery, each[method], shares).ranking[0].name == name
                    for name, each in zip(names, condition, strict=True)
                ]
                for condition in by_condition
            ]
            print_row(f"{method}, {title}", np.mean(hits, axis=1))
    print_row("joint, refused", [np.mean([each["joint"] is None for each in faces]) for faces in by_condition])
    gallery = [each["joint"] for each in galleries]
    rates = [open_set_rates(names, gallery, [each["joint"] for each in faces]) for faces in by_condition]
    print("Open set %; the last column is invented look-alikes at ±30")
    titles = "enrolled: named rightly", "enrolled: named wrongly", "enrolled: near nobody"
    titles += "stranger: named", "stranger: near nobody"
    for title, row in zip(titles, np.transpose([*rates, look_alikes()]), strict=True):
        print_row(title, row)


if __name__ == "__main__":
    main()
