"""Divides a data set's people into those who train, validate and test."""

from dataclasses import dataclass, replace

import numpy as np

from lineament.base.spreadsheets import folded
from lineament.errors import LineamentError
from lineament.validation.datasets import Dataset

TEST_SHARE, VALIDATION_SHARE = 25 / 130, 0.1
LEAST_PEOPLE = 2  # in each of training, validation and test


@dataclass(frozen=True)
class Division:
    """Three parts of a data set that share no person."""

    training: Dataset
    validation: Dataset
    test: Dataset


def divide(dataset: Dataset, test_split: str | None = None) -> Division:
    """By person: by the data set's own splits if it has them, else at random in the paper's shares."""
    visible = tuple(probe for probe in dataset.probes if not probe.condition.startswith(("infrared", "portrait")))
    dataset, test_split = (
        replace(dataset, probes=visible),
        folded(test_split or ("test" if "test" in dataset.splits else "")),
    )
    people = np.random.default_rng(0).permutation(dataset.people).tolist()
    if test_split:
        test = [name for name in people if dataset.subjects[name].split == test_split]
    else:
        test = people[: max(LEAST_PEOPLE, round(TEST_SHARE * len(people)))]
    rest = [name for name in people if name not in test]
    validating = max(LEAST_PEOPLE, round(VALIDATION_SHARE * len(rest)))
    if len(rest) - validating < LEAST_PEOPLE:
        raise LineamentError(f"{dataset.path}: has too few people, apart from the test people, to train on.")
    training, validation = dataset.only(set(rest[validating:])), dataset.only(set(rest[:validating]))
    return Division(training, validation, replace(dataset.only(set(test)), split=test_split or None))
