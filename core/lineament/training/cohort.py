"""Learns the averages that stand for the population."""

import numpy as np
from sklearn.cluster import KMeans

from lineament.base.arrays import Floats, Rgb
from lineament.progress import Progress
from lineament.recognition.cohort import unit
from lineament.recognition.recogniser import Network
from lineament.training.footage import clean_crop
from lineament.training.pool import Pool
from lineament.training.tuning import random_take

PEOPLE_AN_AVERAGE, LEAST_PEOPLE = 14, 6
BALANCED_SET, OTHERS_SHARE = "fairface/", 0.2  # it has equally many of 14 groups; the other sets are mostly white men
FILMED_SHARE = 0.35  # these are also turned, and wear spectacles, beards and masks


def cohort_crops(pool: Pool) -> Rgb:
    """One for each person."""
    rng, firsts = np.random.default_rng(0), np.unique(pool.people, return_index=True)[1]
    balanced = np.char.startswith(pool.names[firsts], BALANCED_SET)
    chosen = firsts[balanced | (rng.random(len(firsts)) < (OTHERS_SHARE if balanced.any() else 1))]
    return np.stack(
        [random_take(pool[at], rng) if rng.random() < FILMED_SHARE else clean_crop(pool[at]) for at in chosen]
    )


def learn_averages(network: Network, crops: Rgb, progress: Progress) -> Floats:
    """By k-means. A cluster of few people is left out, so that no average is anyone's own embedding."""
    batches = np.array_split(crops, -(-len(crops) // 64))
    embeddings = unit(np.concatenate([network(batch) for batch in progress.each(batches, "Learning the cohort")]))
    clusters = KMeans(max(len(crops) // PEOPLE_AN_AVERAGE, 1), n_init=1, random_state=0).fit(embeddings)
    return np.asarray(clusters.cluster_centers_[np.bincount(clusters.labels_) >= LEAST_PEOPLE])
