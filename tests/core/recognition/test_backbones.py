"""The published weights are not at hand everywhere, so the loaders meet files of the right shape."""

import numpy as np
import onnx
import pytest
import timm
from safetensors.torch import save_file

from lineament.errors import LineamentError
from lineament.recognition.backbones import published_backbone
from lineament.recognition.iresnet import IResNet
from lineament.recognition.loading import load_recogniser
from lineament.recognition.recognisers import RECOGNISERS

CROPS = np.full((1, 112, 112, 3), (255, 0, 0), np.uint8)


def test_adaface_loads_by_its_published_keys(tmp_path):
    tensors = {f"model.net.{key}": tensor for key, tensor in IResNet().state_dict().items()}
    assert tensors["model.net.body.48.res_layer.4.weight"].shape == (512, 512, 3, 3)
    assert {key.split(".")[3] for key in tensors if "shortcut_layer" in key} == {"3", "16", "46"}
    assert tensors["model.net.output_layer.3.weight"].shape == (512, 25088)
    save_file(tensors, tmp_path / "model.safetensors")
    recogniser = load_recogniser(f"adaface={tmp_path}")
    (tmp_path / "model.safetensors").unlink()
    assert recogniser.by_cosine
    assert np.linalg.norm(recogniser.embed(CROPS)) == pytest.approx(1)


@pytest.mark.parametrize("name", ["mobilenet", "xception", "vgg19"])
def test_a_timm_backbone_takes_its_file_s_weights(tmp_path, name):
    tensors = timm.create_model(RECOGNISERS[name].architecture).state_dict()
    save_file(tensors, tmp_path / "model.safetensors")
    backbone = published_backbone(name, tmp_path / "model.safetensors")
    (tmp_path / "model.safetensors").unlink()
    assert all(tensor.equal(tensors[key]) for key, tensor in backbone.net.state_dict().items())
    assert backbone.embed(CROPS).shape == (1, 128)


@pytest.mark.parametrize(("name", "seen"), [("sface", [1, 0, 0]), ("auraface", np.array([1, -1, -1]) / 3**0.5)])
def test_an_onnx_network_gets_rgb_in_its_own_range(tmp_path, name, seen):
    text = "g (float[1,3,112,112] x) => (float[1,3,1,1] y) { y = GlobalAveragePool(x) }"
    onnx.save(
        onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> {text}'), tmp_path / RECOGNISERS[name].file
    )
    assert load_recogniser(f"{name}={tmp_path}").embed(CROPS)[0, 0] == pytest.approx(seen, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("adaface={}", "not a safetensors file"),
        ("sface={}", "holds no face_recognition_sface"),
        ("auraface={}", "not an ONNX network"),
        ("mobilenet", "must be trained"),
        ("{}", "is missing"),
        ("facenet", "nor one of builtin"),
    ],
)
def test_wrong_weights_are_refused(tmp_path, name, cause):
    for file in ("model.safetensors", "glintr100.onnx"):
        (tmp_path / file).write_text("not weights")
    with pytest.raises(LineamentError, match=cause):
        load_recogniser(name.format(tmp_path))
