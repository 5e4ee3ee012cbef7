"""Both systems beside OpenCV's face recognition: error on real and simulated CCTV, and the time for one frame.

python tests/benchmarks/recognition_accuracy.py SHARED WORK [SET...]

The peer, its models and the rule for counting errors are SHARED's. WORK may be the work folder of
`lineament train shipped-calibration`, whose faces and embeddings are then used again.
"""

import sys
from importlib import import_module
from pathlib import Path
from time import process_time
from unittest.mock import patch

import cv2
import numpy as np

from lineament.comparison import compare_probe, enrol
from lineament.evidence.images import read_photograph
from lineament.face.face import Portrait
from lineament.face.finder import find_faces
from lineament.progress import SILENT
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS
from lineament.recognition.scoring import score_pairs
from lineament.reconstruction.methods import reconstruct_each
from lineament.validation.datasets import read_dataset
from lineament.validation.passes import Cache, describe_dataset, portrait_of

SETS = {"frmdb/images.csv": None, "frmdb/with-profiles.csv": None, "london-cctv": "test", "lfw-cctv": "test"}
DISTANCES = "far", "mid", "near"


def print_errors(peer, path, split, cache):
    dataset, rows = read_dataset(path, split), peer.read_rows(path)
    probes, references, mated = peer.pairs_of(rows)
    order = np.ix_(
        *(
            [[sample.path.name for sample in ours].index(row["path"].name) for row in theirs]
            for ours, theirs in ((dataset.probes, probes), (dataset.references, references))
        )
    )
    scores = {"OpenCV": peer.peer_scores(rows, probes, references)}
    for system in map(load_recogniser, BUILTIN_RECOGNISERS):
        each = score_pairs(system, *describe_dataset(system, dataset, cache, SILENT)).scores
        scores |= {system.name: each.mean(-1).T[order], f"{system.name}, 2D alone": each[..., 0].T[order]}
    conditions = np.array([row["condition"] for row in probes])
    for name, values in scores.items():
        found, eer, first = peer.figures(values, mated)
        parts = [conditions == distance for distance in DISTANCES if distance in conditions]
        by_distance = " / ".join(f"{peer.figures(values[part], mated[part])[1]:.1f}" for part in parts)
        print(f"| {path.name} | {name} | {found:.1f} | {eer:.1f} | {first:.1f} | {by_distance} |", flush=True)


def print_times(peer, frmdb):
    """From the file to the result, in turns on the same frames, over those in which all three find a face."""
    dataset = read_dataset(frmdb / "images.csv")
    mugshot = [portrait_of(dataset.references[0])]
    heads = list(reconstruct_each(mugshot))

    def ours(system):
        enrolment = enrol(mugshot, heads, load_recogniser(system))

        def run(path):
            photograph = read_photograph(path)
            return [compare_probe(enrolment, Portrait(photograph, face)) for face in find_faces(photograph.pixels)[:1]]

        return run

    pipelines = {
        "OpenCV": lambda path: np.isfinite(peer.embed(path)).all(),
        **{s: ours(s) for s in BUILTIN_RECOGNISERS},
    }
    times_ms = []
    for probe in (probe for probe in dataset.probes if probe.condition == "sd"):
        times_ms.append([])
        for pipeline in pipelines.values():
            start_s = process_time()
            times_ms[-1].append((process_time() - start_s) * 1000 if pipeline(probe.path) else np.nan)
    complete_ms = np.array(times_ms)[np.isfinite(times_ms).all(1)]
    for name, column_ms in zip(pipelines, complete_ms.T, strict=True):
        print(f"{name}: median {np.median(column_ms):.1f} ms, mean {column_ms.mean():.1f} ms, {len(column_ms)} frames")


def main(shared, work, *chosen):
    load_recogniser("basic")  # opens ONNX Runtime with its telemetry off, before the peer does
    import onnxruntime

    sys.path.insert(0, f"{shared}/tools")
    peer, one_thread = import_module("opencv_peer"), onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    cv2.setNumThreads(1)
    with patch.object(onnxruntime, "SessionOptions", lambda: one_thread):
        peer.sface()
    print("| Set | System | Found % | EER % | Rank-1 % | EER % far / mid / near |\n|---|---|---|---|---|---|")
    for name in filter(SETS.__contains__, chosen or SETS):
        print_errors(peer, Path(shared, "data", name), SETS[name], Cache(Path(work, "cache"), keeps_crops=True))
    if "speed" in chosen or not chosen:
        print_times(peer, Path(shared, "data", "frmdb"))


if __name__ == "__main__":
    main(*sys.argv[1:])
