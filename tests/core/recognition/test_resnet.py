import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import torch

from lineament.evidence.images import read_photograph
from lineament.models.store import model_file
from lineament.recognition.resnet import as_input, read_dlib
from lineament.recognition.runtime import compiled


def test_the_port_equals_dlib(sample_images):
    dlib = pytest.importorskip("dlib")
    crop = cv2.resize(read_photograph(sample_images[0]).pixels, (150, 150), interpolation=cv2.INTER_AREA)
    theirs = dlib.face_recognition_model_v1(str(model_file("recogniser"))).compute_face_descriptor(crop)
    with torch.no_grad():
        ours = read_dlib(model_file("recogniser"))(as_input(crop[None]))[0]
    np.testing.assert_allclose(ours, np.array(theirs), atol=2e-6)
    np.testing.assert_allclose(compiled(read_dlib(model_file("recogniser")))(as_input(crop[None]))[0], ours, atol=2e-6)


def test_onnx_runtime_s_telemetry_never_starts(tmp_path):
    """Left on, it writes a device identifier under the user's home as it loads."""
    code = "from lineament.recognition import runtime, resnet; runtime.compiled(resnet.ResNet())"
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", code], env=os.environ | home, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
