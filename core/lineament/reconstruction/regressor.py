"""Regressor, after 3DDFA_V2 (Guo et al. 2020): a MobileNet reads the head's parameters off the picture in one pass."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from lineament.base.arrays import Floats, Rgb
from lineament.base.threads import one_blas_thread
from lineament.face.crop import square_transform, warp
from lineament.face.face import Portrait
from lineament.head.model import head_model
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import Sitting, landmarks_of, place_cameras
from lineament.reconstruction.fitting.solver import solve
from lineament.reconstruction.mobilenet import INPUT_PX, mobilenet
from lineament.reconstruction.shape import Shape
from lineament_resources import RESOURCES

WEIGHTS_FILE = RESOURCES / "regressor.safetensors"
CROP_SPREADS = 4.1  # the crop's side, in root mean square distances of the landmarks from their centre
TURN_SD_DEG = 25.0  # a photograph's influence falls as it turns away


@one_blas_thread()
def regress_shape(sitting: Sitting, progress: Progress = SILENT) -> Shape:
    """The network's shape. Landmarks only place each camera and trim the expression, for a true texture."""
    progress.report(0, "Running the regressor")
    model = head_model()
    identity, expressions = predict_parameters(sitting)
    estimate = place_cameras(model, sitting, identity)
    views = tuple(
        replace(view, expression=expression) for view, expression in zip(estimate.views, expressions, strict=True)
    )
    estimate = replace(estimate, views=views)
    return Shape(model, solve(model, estimate, landmarks_of(model, sitting, estimate), steps=3, keep_identity=True))


def predict_parameters(sitting: Sitting) -> tuple[Floats, Floats]:
    """The identity, and each photograph's expression."""
    crops = np.stack(
        [face_crop(portrait.photograph.pixels, crop_transform(portrait)) for portrait in sitting.portraits]
    )
    with torch.inference_mode():
        parameters = _network()(network_input(crops)).numpy().astype(float)
    identities, expressions = np.split(parameters, [head_model().identity_mm.shape[-1]], axis=1)
    influences = np.exp(
        -0.5 * (np.array([portrait.face.pose.yaw_deg for portrait in sitting.portraits]) / TURN_SD_DEG) ** 2
    )
    return influences @ identities / (influences.sum() + 0.02), expressions * influences[:, None]


def crop_transform(portrait: Portrait) -> Floats:
    return crop_around(portrait.face.landmarks_px, -np.radians(portrait.face.pose.roll_deg))


def crop_around(landmarks_px: Floats, roll_rad: float) -> Floats:
    side_px = CROP_SPREADS * float(np.sqrt(landmarks_px.var(axis=0).sum()))
    return square_transform(landmarks_px.mean(axis=0), side_px, roll_rad, INPUT_PX)


def face_crop(pixels: Rgb, transform: Floats) -> Rgb:
    return warp(pixels, transform, INPUT_PX, cv2.BORDER_REPLICATE)


def network_input(crops: Rgb) -> Tensor:
    """Scaled by each crop's own brightness, which says more about the camera than the face."""
    images = torch.from_numpy(crops).permute(0, 3, 1, 2).float()
    middle = images[:, :, INPUT_PX // 4 : -INPUT_PX // 4, INPUT_PX // 4 : -INPUT_PX // 4]
    return (images / (middle.mean(dim=(1, 2, 3), keepdim=True) + 8)).clamp(max=2.5) - 1


def new_network() -> nn.Sequential:
    return mobilenet(head_model().identity_mm.shape[-1] + head_model().expression_mm.shape[-1])


@cache
def _network() -> nn.Module:
    network = new_network()
    network.load_state_dict(load_file(WEIGHTS_FILE))
    return network.eval()
