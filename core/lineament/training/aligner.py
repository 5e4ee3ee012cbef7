"""Trains the aligner to find, in a degraded face, the landmarks of the clean one."""

import numpy as np
import torch
from torch.nn import functional

from lineament.arrays import Floats, Rgb
from lineament.face.crop import transformed
from lineament.progress import Progress
from lineament.recognition.aligner import ANGLE_UNIT_DEG, POINT_UNIT_PX, Aligner, glance, standardised
from lineament.recognition.alignment import CANVAS_TO_CROP, KEY_POINTS_PX, chained, inverted
from lineament.training.faces import filmed, misalignment, random_eye_distance_px
from lineament.training.pool import Pool

FACES_A_STEP = 24
GLANCES_A_FACE = 2


def train_aligner(pool: Pool, steps: int, progress: Progress) -> Aligner:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    aligner = Aligner().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(aligner.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in progress.each(range(steps), "Training the aligner"):
        glances, answers = zip(*(pair for _ in range(FACES_A_STEP) for pair in _examples(pool, rng)), strict=True)
        given = aligner(standardised(np.stack(glances)))
        optimiser.zero_grad()
        functional.smooth_l1_loss(given, torch.from_numpy(np.stack(answers)).float(), beta=0.1).backward()
        optimiser.step()
        schedule.step()
    return aligner.eval()


def _examples(pool: Pool, rng: np.random.Generator) -> list[tuple[Rgb, Floats]]:
    canvas = pool.draw(rng, view_share=0.3, blend_share=0).seen
    canvas = canvas.mirrored() if rng.random() < 0.5 else canvas
    image, to_image = filmed(canvas, random_eye_distance_px(rng), rng)
    angles = np.array([canvas.pose.yaw_deg, canvas.pose.pitch_deg]) / ANGLE_UNIT_DEG
    examples = []
    for _ in range(GLANCES_A_FACE):
        to_crop = chained(CANVAS_TO_CROP, misalignment(rng.choice([3, 6, 13]), rng))
        offsets_px = transformed(canvas.points_px[: len(KEY_POINTS_PX)], to_crop) - KEY_POINTS_PX
        examples.append(
            (glance(image, chained(inverted(to_image), to_crop)), np.r_[offsets_px.ravel() / POINT_UNIT_PX, angles])
        )
    return examples
