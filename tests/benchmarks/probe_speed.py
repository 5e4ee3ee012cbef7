"""A further probe against an enrolled mugshot, beside dlib's stock pipeline on the same probes.

python tests/benchmarks/probe_speed.py DATASET SHAPE_PREDICTOR_5.dat
"""

import sys
from pathlib import Path
from time import process_time

import cv2
import dlib
import numpy as np
import torch

from lineament.comparison import compare_probe, enrol
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import find_faces
from lineament.models.store import model_file
from lineament.reconstruction.methods import reconstruct_each
from lineament.validation.datasets import read_dataset
from lineament.validation.passes import portrait_of

torch.set_num_threads(1)
cv2.setNumThreads(1)
dataset = read_dataset(Path(sys.argv[1]))
mugshot = [portrait_of(dataset.references[0])]
enrolment = enrol(mugshot, list(reconstruct_each(mugshot)))
detector, predictor = dlib.get_frontal_face_detector(), dlib.shape_predictor(sys.argv[2])
network = dlib.face_recognition_model_v1(str(model_file("recogniser")))


def ours(photograph):
    return [compare_probe(enrolment, Portrait(photograph, face)) for face in find_faces(photograph.pixels)[:1]]


def theirs(photograph):
    pixels = np.array(photograph.pixels)
    return [network.compute_face_descriptor(pixels, predictor(pixels, box)) for box in list(detector(pixels, 1))[:1]]


for condition in ("far", "mid", "near"):
    times = []
    for probe in [probe for probe in dataset.probes if probe.condition == condition][:40]:
        photograph, row = read_photograph(probe.path), []
        for pipeline in (ours, theirs):
            start = process_time()
            row.append((process_time() - start) * 1000 if pipeline(photograph) else np.nan)
        times.append(row)
    lineament_ms, dlib_ms = np.nanmedian(times, 0)
    found = np.isfinite(times).sum(0)
    print(f"{condition}: Lineament {lineament_ms:.1f} ms, dlib {dlib_ms:.1f} ms; faces found {found[0]} and {found[1]}")
