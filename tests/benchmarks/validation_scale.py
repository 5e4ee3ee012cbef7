"""Time and memory of a validation ten times the size of SCface, once every image has had its pass.

python tests/benchmarks/validation_scale.py DATASET WORK_FOLDER

The passes are timed on a few real images. Their features, with noise added, then fill the cache of a made-up set.
"""

import resource
import sys
from dataclasses import replace
from pathlib import Path
from time import process_time

import numpy as np

from lineament.progress import SILENT
from lineament.recognition.loading import load_recogniser
from lineament.validation.datasets import Sample, read_dataset
from lineament.validation.passes import Cache, describe_dataset, features_file, remember
from lineament.validation.run import validate

PEOPLE = 1300
dataset, work = read_dataset(Path(sys.argv[1])), Path(sys.argv[2])
recogniser, few, rng = load_recogniser(), dataset.only(set(dataset.people[:4])), np.random.default_rng(0)
describe_dataset(recogniser, dataset.only({dataset.people[0]}), None, SILENT)
start = process_time()
references, _ = describe_dataset(recogniser, replace(few, probes=()), None, SILENT)
print(f"{(process_time() - start) / len(references):.2f} s a mugshot")
start = process_time()
_, probes = describe_dataset(recogniser, replace(few, references=()), None, SILENT)
print(f"{(process_time() - start) / len(probes) * 1000:.0f} ms a probe")

for person in range(PEOPLE):
    looks = rng.normal(0, 0.03, references[0].embeddings.shape[-1]).astype(np.float32)
    images = [("reference", f"mugshot_frontal_original_all/{person}_frontal.jpg", references[0])]
    images += [
        ("probe", f"surveillance_cameras_all/{person}_cam{n // 3 + 1}_{n % 3 + 1}.jpg", probes[n]) for n in range(15)
    ]
    for role, name, features in images:
        path = work / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
        noise = rng.normal(0, 0.025, len(looks)).astype(np.float32)
        prints = rng.integers(0, 256, features.fingerprints.shape, np.uint8)
        features = replace(features, embeddings=features.embeddings + looks + noise, fingerprints=prints)
        cache = Cache(work / "out" / "cache")
        remember(features, features_file(cache, recogniser, Sample(path, ""), role == "reference"))

start = process_time()
everything = validate(work / "data", work / "out").conditions[0]
peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
print(f"{everything.mated_pairs + everything.nonmated_pairs:,} pairs: {process_time() - start:.0f} s, {peak_gb:.1f} GB")
