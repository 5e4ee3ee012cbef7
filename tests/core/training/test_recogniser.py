"""Every stage of the training runs for a few steps, on invented people."""

import numpy as np
import pytest
import torch
from PIL import Image

from lineament.base.pose import Pose
from lineament.face.aligner import sight
from lineament.face.alignment import CANVAS_TO_CROP
from lineament.recognition import builtin
from lineament.recognition.loading import load_recogniser
from lineament.recognition.networks import as_input
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament.training import cohort
from lineament.training.optimiser import Soap
from lineament.training.recogniser import make_aligner, make_recognisers
from lineament.training.speed import quickened


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for seed in range(3):
        (folder / "lfw-train" / str(seed)).mkdir(parents=True)
        for yaw_deg in 0, 25:
            pixels = photograph_person(invent_person(seed), Pose(yaw_deg), 240)
            Image.fromarray(pixels).save(folder / "lfw-train" / str(seed) / f"{yaw_deg}.png")
    return folder


def test_a_few_steps_make_an_aligner_that_runs(data, tmp_path):
    make_aligner(data, tmp_path, steps=2)
    sighting = sight(np.zeros((160, 160, 3), np.uint8), CANVAS_TO_CROP, tmp_path / "aligner.onnx")
    assert np.isfinite(sighting.points_px).all() and sighting.points_px.shape == (5, 2)


def test_a_few_steps_make_recognisers_that_load_with_other_weights(data, tmp_path, standard, monkeypatch):
    monkeypatch.setattr(cohort, "LEAST_PEOPLE", 2)
    make_recognisers(data, tmp_path, steps=2)
    for system in "standard", "basic":
        trained, shipped = load_recogniser(f"{system}={tmp_path}"), load_recogniser(system)
        differing = {name for name, _ in trained.hashes.items() ^ shipped.hashes.items()}
        assert differing == {f"{system}.safetensors", f"{system}-cohort.safetensors"}
        assert np.isfinite(trained.embed(np.zeros((1, 112, 112, 3), np.uint8))).all()


def test_no_average_of_the_cohort_is_one_person_s_embedding():
    rng = np.random.default_rng(0)
    crops = rng.integers(256, size=(200, 1, 1, 16))
    crops[0] = 255 * np.eye(16)[0]  # someone like nobody else
    averages = cohort.learn_averages(lambda batch: batch.reshape(len(batch), -1) - 127.5, crops, cohort.Progress())
    assert len(averages) and np.linalg.norm(averages, axis=1).max() < 0.9


def test_the_quickened_network_has_the_same_gradients(standard):
    images, gradients = as_input(np.random.default_rng(0).integers(256, size=(1, 112, 112, 3), dtype=np.uint8)), []
    for network in builtin.untrained("standard"), quickened(builtin.untrained("standard")):
        first = network[0][0].weight.requires_grad_()
        network(images).square().sum().backward()
        gradients.append(first.grad)
    assert torch.allclose(*gradients, rtol=0.01, atol=1e-3 * float(gradients[0].abs().max()))


def test_soap_solves_an_ill_conditioned_problem_that_adam_is_slow_at():
    torch.manual_seed(0)
    inputs = torch.randn(256, 16) * torch.logspace(0, -2, 16) @ torch.linalg.qr(torch.randn(16, 16))[0]
    wanted, losses = inputs @ torch.randn(16, 16), []
    for kind in Soap, torch.optim.Adam:
        weights = torch.zeros(16, 16, requires_grad=True)
        optimiser = kind([weights], lr=0.1)
        for step in range(300):
            optimiser.param_groups[0]["lr"], batch = 0.1 * (1 - step / 300), torch.randint(256, (16,))
            optimiser.zero_grad()
            (inputs[batch] @ weights.T - wanted[batch]).square().mean().backward()
            optimiser.step()
        losses.append((inputs @ weights.T - wanted).square().mean().item())
    assert losses[0] < losses[1] / 10
