"""Whether the exercises can be answered without the face, and how fast the Learn page's work is.

    python tests/benchmarks/tutor.py [giveaways | speed]

`giveaways` films each planned exercise both ways, as the person and as the look-alike, and takes about eight minutes.
"""

import sys
import time
from dataclasses import replace
from statistics import median

import cv2
import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from lineament.base.pose import Pose
from lineament.head.camera import Camera
from lineament.progress import SILENT
from lineament.tutor.exercises import make_exercise
from lineament.tutor.exploration import Exploration
from lineament.tutor.pictures import cctv_frame, photograph
from lineament.tutor.plans import LEVELS, plan_exercise
from lineament.tutor.setups import Person
from lineament.tutor.trial import enrol_study, score_footage, study

EXERCISES, SCORED = 150, 40  # at each level
PATCHES_MM = {"hair": (0, 85, -15), "skin": (0, 45, 15), "shirt": (0, -190, 0)}


def cues_in(pixels, occasion):
    """The colour and grain of the wall, hair, forehead and shirt, and the whole picture's brightness and contrast."""
    side = len(pixels)
    camera = Camera.facing(Pose(occasion.turn_deg, occasion.tilt_deg), side, occasion.field_mm, occasion.distance_mm)
    places = [(0.06 * side, 0.2 * side), *camera.project(np.array(list(PATCHES_MM.values()), float))[:, :2].tolist()]
    patches = [cv2.getRectSubPix(pixels, (max(3, side // 25),) * 2, place) for place in places]
    return np.concatenate([np.r_[part.mean((0, 1)), _tint(part), part.std()] for part in (*patches, pixels)])


def _tint(pixels):
    return np.diff(np.log(pixels.mean((0, 1)) + 1))


def interval(values):
    """AUC, with a 95% interval from resampling exercises."""
    same = np.tile([1, 0], (len(values), 1))
    draws = np.random.default_rng(0).integers(len(values), size=(300, len(values)))
    low, high = np.percentile([roc_auc_score(same.ravel(), values[d].ravel()) for d in draws], [2.5, 97.5])
    return f"{roc_auc_score(same.ravel(), values.ravel()):.2f} ({low:.2f} to {high:.2f})"


def told_apart(pairs):
    """How well a classifier that has not seen an exercise tells its two pictures' cues apart."""
    guesses = cross_val_predict(
        ExtraTreesClassifier(200, random_state=0),
        np.concatenate(pairs),
        np.tile([1, 0], EXERCISES),
        groups=np.arange(EXERCISES).repeat(2),
        cv=GroupKFold(5),
        method="predict_proba",
    )
    return interval(guesses[:, 1].reshape(-1, 2))


def giveaways():
    for level in LEVELS:
        cues, results = [], []
        for number in range(1, EXERCISES + 1):
            plan = replace(plan_exercise(number, level), same=True)
            exercise = make_exercise(plan)
            same_shirt = replace(plan.footage.occasion, shirt_rgb=plan.mugshot.shirt_rgb)
            planted = cctv_frame(plan.person, replace(plan.footage, occasion=same_shirt))
            probes = np.array([cues_in(p, same_shirt) for p in (exercise.probe, exercise.alternative, planted)])
            gaps = probes - cues_in(exercise.reference, plan.mugshot)
            cues.append(np.c_[probes, gaps, np.abs(gaps)])
            if number <= SCORED:
                enrolment = enrol_study(study(plan.person, [plan.mugshot]))
                results.append([score_footage(enrolment, who, plan.footage) for who in (plan.person, plan.look_alike)])
        fair, with_planted = told_apart(np.array(cues)[:, [0, 1]]), told_apart(np.array(cues)[:, [2, 1]])
        fused = np.array([[result.scores["fused"] if result else 0 for result in pair] for pair in results])
        ratios = [other.log10_lr for _, other in results if other and other.log10_lr is not None]
        print(
            f"{level}: AUC without the face {fair}, with a planted shirt {with_planted},",
            f"of the fused score {interval(fused)};",
            f"look-alikes with an LR of 100 or more: {sum(lr >= 2 for lr in ratios)} of the {len(ratios)} given one",
            flush=True,
        )


def speed():
    exploration, pictures_ms, figures_s, exercises_s = Exploration(), [], [], []
    for step in range(6):
        exploration.setup = setup = replace(exploration.setup, person=Person(nose_projection_mm=step))
        started = time.perf_counter()
        photograph(setup.person, setup.mugshot)
        for person in setup.filmed:
            cctv_frame(person, setup.footage)
        drawn = time.perf_counter()
        while task := exploration.next_task():
            exploration.accept(task, task.run(SILENT))
        pictures_ms.append(1000 * (drawn - started))
        figures_s.append(time.perf_counter() - drawn)
    for number in range(1, 6):
        started = time.perf_counter()
        make_exercise(plan_exercise(number, "cctv"))
        exercises_s.append(time.perf_counter() - started)
    print(f"After a shape slider: the three pictures {median(pictures_ms[1:]):.0f} ms,", end=" ")
    print(f"the figures {median(figures_s[1:]):.1f} s. An exercise: {median(exercises_s):.1f} s. Medians of 5, warm.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, giveaways)}
    for name in sys.argv[1:] or parts:
        parts[name]()
