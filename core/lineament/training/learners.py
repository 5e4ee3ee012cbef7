"""The two ways in which the systems learn from a data set: small adapters, or whole Siamese networks."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.base.files import write_whole
from lineament.base.pose import Pose
from lineament.errors import LineamentError
from lineament.progress import Progress
from lineament.recognition import backbones
from lineament.recognition.backbones import Backbone
from lineament.recognition.crops import POSES, crops_of
from lineament.recognition.loading import SIAMESE_FILE, load_recogniser
from lineament.recognition.measures import Measures
from lineament.recognition.recognisers import RECOGNISERS, split_name
from lineament.recognition.result import SYSTEMS
from lineament.recognition.scoring import score_pairs, similarity
from lineament.recognition.weights import hashes_with, write_tensors
from lineament.training.adapters import fit_adapters
from lineament.training.division import divide
from lineament.training.gathering import read_people
from lineament.training.options import TrainingOptions
from lineament.training.siamese import Gallery, train_siamese
from lineament.validation.datasets import Dataset, Sample, read_dataset
from lineament.validation.passes import Cache, crops_in, describe_dataset

Scorer = Callable[[Dataset], tuple[Floats, Floats]]  # references x probes x systems, and the probes' eye distances


def learner_for(
    recogniser: str, options: TrainingOptions, work: Path, progress: Progress
) -> "AdapterLearner | SiameseLearner":
    name, folder = split_name(recogniser)
    if name and RECOGNISERS[name].trains_as_siamese:
        return SiameseLearner(name, folder, options, work, progress)
    return AdapterLearner(recogniser, work, progress)


def train_siamese_systems(
    dataset: Path, out: Path, backbone: str, options: TrainingOptions, progress: Progress
) -> None:
    """Makes `out` a recogniser, from every camera and distance."""
    if (out / SIAMESE_FILE).exists():
        raise LineamentError(f"{out}: already holds a recogniser, and calibrations may rest on it. Choose another.")
    division = divide(read_dataset(dataset))
    learner = learner_for(backbone, options, out, progress.part(0, 0.1))
    if not isinstance(learner, SiameseLearner):
        names = ", ".join(name for name, source in RECOGNISERS.items() if source.trains_as_siamese)
        raise LineamentError(f"'{backbone}' is not a Siamese backbone. Choose from {names}.")
    networks = learner.train(division.training, division.validation, progress.part(0.1, 1))
    for system, network in zip(SYSTEMS, networks, strict=True):
        write_tensors(out / f"{system}.safetensors", network.state_dict())
    write_whole(out / SIAMESE_FILE, backbones.SiameseDescription(learner.start.name).to_json())


class AdapterLearner:
    """Leaves the network as it is, and fits each system's adapter."""

    def __init__(self, recogniser: str, work: Path, progress: Progress) -> None:
        self.recogniser, self.cache = load_recogniser(recogniser, progress), Cache(work / "cache")

    def learn(self, training: Dataset, validation: Dataset, progress: Progress) -> Scorer:
        references, probes = describe_dataset(self.recogniser, training, self.cache, progress)
        mated = [
            (reference, probe)
            for mugshot, reference in zip(training.references, references, strict=True)
            for sample, probe in zip(training.probes, probes, strict=True)
            if reference and probe and sample.subject == mugshot.subject
        ]
        _need_two_people(training, len({id(reference) for reference, _ in mated}))
        adapted = replace(self.recogniser, adapters=fit_adapters(self.recogniser, mated))

        def score(dataset: Dataset) -> tuple[Floats, Floats]:
            pairs = score_pairs(adapted, *describe_dataset(adapted, dataset, self.cache, progress.part(1, 1)))
            return pairs.scores, pairs.probes.eye_distance_px

        return score


class SiameseLearner:
    """Gallery enlargement: each method's network learns from that method's views, and the baseline's from mugshots."""

    def __init__(
        self, name: str, folder: Path | None, options: TrainingOptions, work: Path, progress: Progress
    ) -> None:
        self.options, self.work = options, work / "checkpoints"
        file = backbones.published_file(name, folder, progress)
        self.start, self.hashes = backbones.published_backbone(name, file), hashes_with(file)
        self.work.mkdir(0o700, parents=True, exist_ok=True)
        self.probe, self.reference = cache(self._probe), cache(self._reference)
        if options.pretrain:
            self.start = self._pretrain(options.pretrain, progress)

    def learn(self, training: Dataset, validation: Dataset, progress: Progress) -> Scorer:
        networks = self.train(training, validation, progress)

        def score(dataset: Dataset) -> tuple[Floats, Floats]:
            probes = [self.probe(sample) for sample in progress.part(1, 1).each(dataset.probes, "Scoring")]
            references = [self.reference(sample) for sample in progress.part(1, 1).each(dataset.references, "Scoring")]
            scores = []
            for system, network in enumerate(networks):
                enrolled = _embed(network, [_frontal(crops[system]) if crops else None for crops in references])
                scores.append(
                    similarity(enrolled, _embed(network, [p[0] if p else None for p in probes]), network.by_cosine)
                )
            return np.stack(scores, -1), np.array([probe[1] if probe else np.nan for probe in probes])

        return score

    def train(self, training: Dataset, validation: Dataset, progress: Progress) -> list[Backbone]:
        for sample in progress.part(0, 0.1).each(training.references + validation.references, "Making synthetic views"):
            self.reference(sample)
        networks = []
        for system in range(len(SYSTEMS)):
            galleries = (
                self._gallery(training, system, enlarged=True),
                self._gallery(validation, system, enlarged=False),
            )
            networks.append(
                self._fit(*galleries, progress.part(0.1, 1).part(system / len(SYSTEMS), (system + 1) / len(SYSTEMS)))
            )
        return networks

    def _fit(self, training: Gallery, validation: Gallery, progress: Progress) -> Backbone:
        """A checkpoint is named after all that went into it, so a run never carries on from another's."""
        digest = hashlib.sha256(repr((self.hashes, replace(self.options, by_camera=True))).encode())
        for values in (*vars(training).values(), *vars(validation).values()):
            digest.update(values.tobytes())
        return train_siamese(
            self.start, training, validation, self.options, self.work / digest.hexdigest()[:32], progress
        )

    def _gallery(self, dataset: Dataset, system: int, enlarged: bool) -> Gallery:
        numbers = {name: number for number, name in enumerate(dataset.people)}
        references = [
            (crop, numbers[sample.subject])
            for sample in dataset.references
            if (crops := self.reference(sample))
            for crop in (crops[system] if enlarged else [_frontal(crops[system])])
        ]
        enrolled = {person for _, person in references}
        probes = [
            (probe[0], numbers[s.subject])
            for s in dataset.probes
            if numbers[s.subject] in enrolled and (probe := self.probe(s))
        ]
        _need_two_people(dataset, len({person for _, person in probes}))
        return Gallery(*map(np.array, zip(*references, strict=True)), *map(np.array, zip(*probes, strict=True)))

    def _pretrain(self, folder: Path, progress: Progress) -> Backbone:
        """Each person's first photograph is the reference, and the rest are probes. A tenth of them validate."""
        people = read_people(folder, progress)
        crops = crops_of(people.portraits).pictures
        numbers = np.array(people.numbers)
        first = np.isin(np.arange(len(numbers)), np.unique(numbers, return_index=True)[1])
        repeated = np.unique(numbers[~first])
        if len(repeated) < 20:
            raise LineamentError(f"{folder}: pre-training needs 20 people with two photographs or more.")
        held_out = np.isin(numbers, repeated[::10])
        training, validation = (
            Gallery(crops[part & first], numbers[part & first], crops[part & ~first], numbers[part & ~first])
            for part in (~held_out, held_out)
        )
        return self._fit(training, validation, progress)

    def _probe(self, sample: Sample) -> tuple[Rgb, float] | None:
        if not (crops := crops_in(sample, with_heads=False)):
            return None
        return crops.pictures[0], Measures(*crops.measures[0]).eye_distance_px

    def _reference(self, sample: Sample) -> list[Rgb] | None:
        """For each system, its crops: a view at each of POSES. The baseline gets the mugshot as often."""
        if not (crops := crops_in(sample, with_heads=True)):
            return None
        return [crops.pictures[:1].repeat(len(POSES), 0), *crops.views]


def _frontal(crops: Rgb) -> Rgb:
    return crops[POSES.index(Pose())]


def _embed(network: Backbone, crops: list[Rgb | None]) -> Floats:
    found = [place for place, crop in enumerate(crops) if crop is not None]
    embedded = [
        network.embed(np.array([crops[place] for place in found[start : start + 64]]))
        for start in range(0, len(found), 64)
    ]
    embeddings = np.full((len(crops), embedded[0].shape[1] if embedded else 1), np.nan)
    embeddings[found] = np.concatenate(embedded) if embedded else np.nan
    return embeddings


def _need_two_people(dataset: Dataset, count: int) -> None:
    if count < 2:
        raise LineamentError(
            f"{dataset.path}: a setting has fewer than two people to learn from. Try settings by distance."
        )
