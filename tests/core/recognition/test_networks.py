import numpy as np
import pytest
import torch
from torch import nn

from lineament.evidence.images import read_photograph
from lineament.models.runtime import open_session
from lineament.recognition.builtin import packed_change, untrained
from lineament.recognition.exporting import as_onnx
from lineament.recognition.networks import Residual, as_input, student


def test_an_exported_network_gives_what_torch_does():
    torch.manual_seed(0)
    block = Residual(nn.Conv2d(16, 16, 3, 1, 1, groups=16), nn.PReLU(16))
    network = nn.Sequential(
        nn.Conv2d(3, 16, 3, 2, 1, bias=False), nn.BatchNorm2d(16), nn.ReLU(), block, nn.Flatten(), nn.Linear(256, 5)
    )
    block[1].weight.data.uniform_(-1.5, 1.5)  # Espressif's slopes are of either sign, and some are over 1
    images = torch.randn(4, 3, 8, 8)
    network(images)  # gives the normalisation its statistics
    assert open_session(as_onnx(network.eval()))(images.numpy()) == pytest.approx(
        network(images).detach().numpy(), abs=1e-5
    )


def test_packed_weights_come_back_within_a_step():
    trained = student()
    packed = packed_change("basic", trained)
    for name, weights in trained.state_dict().items():
        steps = packed[f"{name}.step"]
        assert ((packed[f"{name}.change"] * steps - weights.reshape(len(weights), -1)).abs() <= 0.51 * steps).all()


def test_espressif_s_file_is_read_as_a_network_that_knows_faces(standard, shared_data):
    people = [
        folder for folder in sorted((shared_data / "lfw-train").iterdir())[:60] if len(list(folder.iterdir())) > 1
    ]
    crops = np.stack([read_photograph(path).pixels for folder in people[:6] for path in sorted(folder.iterdir())[:2]])
    embeddings = nn.functional.normalize(untrained("standard")(as_input(crops)))
    cosines = (embeddings[::2] @ embeddings[1::2].T).numpy()
    assert cosines.diagonal().min() > 0.35 > cosines[~np.eye(6, dtype=bool)].max()
