import numpy as np
import pytest
import torch

from lineament.errors import Cancelled
from lineament.progress import SILENT, Progress
from lineament.training.options import TrainingOptions
from lineament.training.siamese import Gallery, train_siamese


class Tiny(torch.nn.Linear):
    def __init__(self, by_cosine):
        torch.manual_seed(0)
        super().__init__(8, 4)
        self.by_cosine = by_cosine

    def forward(self, crops):
        embeddings = super().forward(torch.from_numpy(crops).float())
        return torch.nn.functional.normalize(embeddings) if self.by_cosine else embeddings


def gallery(seed):
    """The first four values tell who it is, and the rest are noise."""
    rng, people = np.random.default_rng(seed), np.arange(30)
    looks = rng.normal(size=(30, 4))
    references, probes = (np.c_[looks, rng.normal(size=(30, 4))] for _ in range(2))
    return Gallery(references, people, probes, people)


@pytest.mark.parametrize("by_cosine", [False, True])
def test_training_learns_and_carries_on_exactly_after_an_interruption(tmp_path, by_cosine):
    def train(name, progress):
        options = TrainingOptions(comparisons=10, epochs=12, rate=0.03)
        return train_siamese(Tiny(by_cosine), gallery(0), gallery(1), options, tmp_path / name, progress)

    interrupting = Progress(lambda _, activity: activity.endswith("epoch 3") and interrupting.cancelled.set())
    with pytest.raises(Cancelled):
        train("interrupted", interrupting)
    activities = []
    resumed, whole = (
        train("interrupted", Progress(lambda _, activity: activities.append(activity))),
        train("whole", SILENT),
    )
    assert activities[0] == "Training, epoch 3"
    assert resumed.weight.equal(whole.weight)
    assert whole.weight[:, 4:].norm() < 0.5 * whole.weight[:, :4].norm()
