"""Fused EER beside the 2D peer, and what each part of the built-in system adds.

python tests/benchmarks/recognition_accuracy.py DATASET SPLIT VALIDATE_OUT [TRAINED_FOLDER...]

SPLIT is "all" for everyone. Each trained folder's trunk is scored as a 2D baseline, without adapters or cohort.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from lineament.face.crop import warp
from lineament.models.store import model_file
from lineament.progress import SILENT
from lineament.recognition.alignment import CROP_PX, KEY_LANDMARKS, KEY_POINTS_PX, fit_similarity
from lineament.recognition.builtin import TRUNK_FILE, read_trunk
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.features import frame
from lineament.recognition.recognisers import load_recogniser
from lineament.recognition.resnet import as_input, read_dlib
from lineament.recognition.runtime import compiled
from lineament.recognition.scoring import score_pairs, similarity
from lineament.validation.datasets import read_dataset
from lineament.validation.metrics import Tally, eer
from lineament.validation.passes import describe_dataset, portrait_of
from lineament.validation.sheet import people_of

dataset = read_dataset(Path(sys.argv[1]), None if sys.argv[2] == "all" else sys.argv[2])
recogniser, stock = load_recogniser(), compiled(read_dlib(model_file("recogniser")))
mated, conditions = np.equal.outer(*people_of(dataset)), np.array([probe.condition for probe in dataset.probes])
portraits = [portrait_of(sample) for sample in dataset.references + dataset.probes]
framed = [portrait and frame(recogniser, portrait) for portrait in portraits]


def show(title, scores):
    rates = [
        eer(Tally.of(scores[:, conditions == n].ravel(), mated[:, conditions == n].ravel()))
        for n in np.unique(conditions)
    ]
    print(f"| {title} | {' / '.join(f'{100 * rate:.1f}' for rate in rates)} |", flush=True)


def show_embedded(title, embed, faces):
    embeddings = np.array([embed(face)[0] if face else np.full(128, np.nan) for face in faces])
    show(title, similarity(*np.split(embeddings, [len(mated)]), by_cosine=False))


def peer(portrait):
    """Aligned as dlib does, by the eyes' corners and the base of the nose."""
    transform = fit_similarity(portrait.face.landmarks_px[KEY_LANDMARKS[:5]], KEY_POINTS_PX[:5])
    return stock(as_input(warp(portrait.photograph.pixels, transform, CROP_PX)[None]))


print(f"| EER % | {' / '.join(np.unique(conditions))} |")
show_embedded("2D peer", peer, portraits)
show_embedded("With the aligner", lambda face: stock(as_input(face.crop()[None])), framed)
show_embedded("The tuned trunk instead", lambda face: recogniser.trunk.embed([face]), framed)
references, probes = describe_dataset(recogniser, dataset, Path(sys.argv[3]) / "cache", SILENT)
pairs = score_pairs(recogniser, references, probes)
show("2D baseline", pairs.scores[..., 0])
show("Fused", pairs.scores.mean(-1))
for folder in sys.argv[4:]:
    trunk = read_trunk(Path(folder) / TRUNK_FILE)
    show_embedded(f"The trunk in {folder}", lambda face, trunk=trunk: trunk.embed([face]), framed)

if len(references) >= 200:  # where nobody recorded groups, clusters of similar mugshots stand for them
    mugshots = np.array([features.embeddings[-1, 0] if features else np.zeros(128) for features in references])
    clusters, log10_lrs = KMeans(12, random_state=0).fit_predict(mugshots), builtin_calibration().log10_lrs(pairs)
    for cluster in range(12):
        within = log10_lrs[np.outer(clusters == cluster, mated[clusters == cluster].any(0)) & ~mated]
        rates = f"LR >= 10 in {np.mean(within >= 1):.2%}, LR >= 100 in {np.mean(within >= 2):.2%}"
        print(f"{np.sum(clusters == cluster)} similar people: {rates}")
