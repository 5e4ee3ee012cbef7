"""Makes the aligner, and the learned files of both built-in recognisers, from the research data's train people.

Run again after an interruption, each carries on from what is in `out/work`. That folder holds real faces.
"""

from pathlib import Path

import torch

from lineament.base.files import write_whole
from lineament.face.aligner import ALIGNER_FILE
from lineament.progress import SILENT, Progress
from lineament.recognition.builtin import cohort_file, network_file, packed_change, read_network, untrained
from lineament.recognition.exporting import as_onnx
from lineament.recognition.recognisers import BASIC, BUILTIN_RECOGNISERS, STANDARD
from lineament.recognition.weights import write_tensors
from lineament.training.aligner import train_aligner
from lineament.training.cohort import cohort_crops, learn_averages
from lineament.training.distillation import distil
from lineament.training.pool import Pool, read_pool, realigned
from lineament.training.renders import FOR_ALIGNING, FOR_TUNING, rendered_views
from lineament.training.tuning import Lessons, clean_embeddings, tune

ALIGNER_STEPS, ALIGNER_HEADS = (6000, 4000), 250
DISTILLING_STEPS, TUNING_HEADS = 5500, 1800
TUNING = {STANDARD: (5000, 0.004), BASIC: (2400, 0.005)}  # steps, and the first rate


def make_aligner(data: Path, out: Path, steps: int | None = None, progress: Progress = SILENT) -> None:
    """The first round's network labels the faces that the landmarker could not, for the second to learn from."""
    pool, work = _pool_in(data, out, progress.part(0, 0.1))
    first = train_aligner(pool, steps or ALIGNER_STEPS[0], work / "aligner-1", progress.part(0.1, 0.6))
    write_whole(work / ALIGNER_FILE.name, as_onnx(first))
    pool = realigned(pool, work / ALIGNER_FILE.name)
    views = [view for view, _ in rendered_views(pool, steps or ALIGNER_HEADS, FOR_ALIGNING, progress.part(0.6, 0.65))]
    second = train_aligner(pool, steps or ALIGNER_STEPS[1], work / "aligner-2", progress.part(0.65, 1), first, views)
    write_whole(out / ALIGNER_FILE.name, as_onnx(second))


def make_recognisers(data: Path, out: Path, steps: int | None = None, progress: Progress = SILENT) -> None:
    """`steps` replaces each stage's own number. Espressif's network must be installed: it teaches both."""
    teacher = untrained(STANDARD)
    pool, work = _pool_in(data, out, progress.part(0, 0.02))
    pupil = distil(teacher, pool, steps or DISTILLING_STEPS, work / "distilled", progress.part(0.02, 0.37))
    pool = realigned(pool, ALIGNER_FILE)
    targets = clean_embeddings(teacher, pool, progress.part(0.37, 0.38))
    views = rendered_views(pool, TUNING_HEADS, FOR_TUNING, progress.part(0.38, 0.4))
    parts = progress.part(0.4, 0.7), progress.part(0.7, 0.98)
    for recogniser, start, part in zip(BUILTIN_RECOGNISERS, (teacher, pupil), parts, strict=True):
        usual_steps, rate = TUNING[recogniser]
        tuned = tune(start, Lessons(teacher, pool, targets, views), steps or usual_steps, rate, work / recogniser, part)
        write_recogniser(recogniser, tuned, pool, out, part.part(1, 1))


def write_recogniser(recogniser: str, tuned: torch.nn.Sequential, pool: Pool, out: Path, progress: Progress) -> None:
    write_tensors(network_file(out, recogniser), packed_change(recogniser, tuned))
    averages = learn_averages(read_network(recogniser, out), cohort_crops(pool), progress)
    write_tensors(cohort_file(out, recogniser), {"averages": torch.from_numpy(averages).half()})


def _pool_in(data: Path, out: Path, progress: Progress) -> tuple[Pool, Path]:
    (work := out / "work").mkdir(0o700, parents=True, exist_ok=True)
    return read_pool(data, work / "pool.npz", progress), work
