"""Films a data set's best probes again: through harsher cameras, from other angles, in disguise, and as clips."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from lineament.base.parallel import each_in_parallel
from lineament.base.pose import Pose
from lineament.face.aligner import align, sight
from lineament.face.alignment import CROP_EYE_DISTANCE_PX
from lineament.face.face import Portrait
from lineament.face.posing import camera_for
from lineament.progress import Progress
from lineament.simulation.cctv import CctvCamera, random_camera
from lineament.simulation.clips import film_clip
from lineament.simulation.disguises import DISGUISES, disguised
from lineament.training.canvas import Canvas
from lineament.training.corpus import with_person
from lineament.training.footage import filmed, from_elsewhere, random_eye_distance_px
from lineament.validation.datasets import Dataset, Sample
from lineament.validation.passes import portrait_of

LEAST_SOURCE_PX = 24.0  # between the eyes
LEAST_CLIP_PX = 9.0
CLIP_DISTANCES = {"far": 14.0, "mid": 22.0, "near": np.inf}  # up to this many px between the eyes
SOURCE_COST_S = 0.05

Filming = Callable[[Canvas, Path, np.random.Generator], list[tuple[Path, str]]]  # files, with their conditions


def widened(dataset: Dataset, folder: Path, progress: Progress) -> Dataset:
    """The mugshots are never the source."""
    return replace(dataset, probes=dataset.probes + filmed_again(dataset.probes, three_stills, folder, progress))


def filmed_again(sources: tuple[Sample, ...], filming: Filming, folder: Path, progress: Progress) -> tuple[Sample, ...]:
    """New probes in `folder`, from each source whose face is large enough. A rerun writes the same bytes."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    tasks = [_Task(source, filming, folder, number) for number, source in enumerate(sources)]
    made = each_in_parallel(_film, tasks, SOURCE_COST_S, progress, "Simulating more cameras")
    return tuple(sample for samples in made for sample in samples)


def three_stills(canvas: Canvas, stem: Path, rng: np.random.Generator) -> list[tuple[Path, str]]:
    camera = camera_for(canvas.points_px, canvas.pose.yaw_deg, canvas.pose.pitch_deg)
    masked = replace(canvas, pixels=disguised(canvas.pixels, camera, rng.choice(list(DISGUISES)), rng))
    takes = {"harsh cameras": canvas, "turned": from_elsewhere(canvas, rng), "disguised": masked}
    files = []
    for condition, take in takes.items():
        size_px = max(random_eye_distance_px(rng), random_eye_distance_px(rng))
        files.append((stem.with_name(f"{stem.name} {condition}.png"), condition))
        Image.fromarray(filmed(take, size_px, rng, harsh=take is canvas)[0]).save(files[-1][0])
    return files


def one_still(canvas: Canvas, stem: Path, rng: np.random.Generator) -> list[tuple[Path, str]]:
    size_px = float(np.exp(rng.uniform(np.log(11), np.log(CROP_EYE_DISTANCE_PX))))
    Image.fromarray(filmed(canvas, size_px, rng, harsh=False)[0]).save(stem.with_suffix(".png"))
    return [(stem.with_suffix(".png"), "filmed")]


def one_clip(canvas: Canvas, stem: Path, rng: np.random.Generator) -> list[tuple[Path, str]]:
    """By an ordinary camera, by a random one, or turned aside."""
    kind = rng.integers(3)
    pixels = cv2.cvtColor((from_elsewhere(canvas, rng) if kind == 2 else canvas).pixels, cv2.COLOR_RGBA2RGB)
    camera = random_camera(rng) if kind == 1 else CctvCamera(exposure=1.0)
    size_px = float(np.exp(rng.uniform(np.log(LEAST_CLIP_PX), np.log(CROP_EYE_DISTANCE_PX))))
    path = film_clip(stem.with_suffix(".mp4"), pixels, CROP_EYE_DISTANCE_PX, size_px, rng, camera)
    return [(path, next(name for name, most_px in CLIP_DISTANCES.items() if size_px < most_px))]


def canvas_of_portrait(portrait: Portrait) -> Canvas:
    pixels, face = portrait.photograph.pixels, portrait.face
    seen = sight(pixels, align(pixels, face).to_crop)
    return Canvas.of(with_person(pixels, face.landmarks_px), seen.points_px, Pose(seen.yaw_deg, seen.pitch_deg))


@dataclass(frozen=True)
class _Task:
    source: Sample
    filming: Filming
    folder: Path
    number: int


def _film(task: _Task, _: Progress) -> list[Sample]:
    portrait = portrait_of(task.source)
    if not portrait or portrait.face.quality.frontal_eye_distance_px < LEAST_SOURCE_PX:
        return []
    stem, rng = task.folder / f"{task.number:06d}", np.random.default_rng(task.number)
    files = task.filming(canvas_of_portrait(portrait), stem, rng)
    return [Sample(path, task.source.subject, condition) for path, condition in files]
