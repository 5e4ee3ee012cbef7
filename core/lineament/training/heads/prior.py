"""Makes the head model and the albedo model."""

from collections import Counter
from pathlib import Path

import numpy as np

from lineament.head.albedo import ALBEDO_FILE
from lineament.head.deformation import with_deformation
from lineament.head.model import MODEL_FILE, read_head_model, write_head_model
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import fit_head
from lineament.reconstruction.shape import Shape
from lineament.training.heads.london import NEUTRAL_VIEWS, SMILING_VIEWS, london_people, london_sitting
from lineament.training.heads.refine import Person, in_studio, refine_model
from lineament.training.heads.scan_prior import scan_prior
from lineament.training.heads.skin import MEAN_TEXELS, learn_albedo


def train_head_prior(data: Path, out: Path, progress: Progress = SILENT) -> None:
    """`data` holds `london/` and `scans/ict/`. Only London's train people are read."""
    people = training_people(data / "london", progress.part(0, 0.05))
    model = refine_model(scan_prior(data / "scans" / "ict" / "identity.npz"), people, progress.part(0.05, 0.8))
    write_head_model(model, out / MODEL_FILE.name)

    model, projections = with_deformation(read_head_model(out / MODEL_FILE.name)), []
    for person in progress.part(0.8, 1).each(people, "Learning the colours of skin"):
        sitting = in_studio(person.neutral)
        projections.append(Shape(model, fit_head(model, sitting)).projections(sitting, MEAN_TEXELS))
    learn_albedo(projections, np.array([person.weight for person in people]), out / ALBEDO_FILE.name)


def training_people(london: Path, progress: Progress = SILENT) -> list[Person]:
    rows = london_people(london, "train")
    counts = Counter(row["gender"] for row in rows)
    return [
        Person(
            london_sitting(london, row["subject"], NEUTRAL_VIEWS),
            london_sitting(london, row["subject"], SMILING_VIEWS[:3]),
            1 / counts[row["gender"]],
        )
        for row in progress.each(rows, "Reading the training people")
    ]
