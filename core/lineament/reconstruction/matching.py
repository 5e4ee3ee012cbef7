"""Finds the view of a finished head that matches another photograph."""

from dataclasses import replace

import numpy as np

from lineament.base.threads import one_blas_thread
from lineament.face.face import Portrait
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.head.model import head_model
from lineament.reconstruction.fitting.fit import Sitting, landmarks_of, place_cameras
from lineament.reconstruction.fitting.solver import solve


@one_blas_thread()
def camera_for(head: Head, portrait: Portrait) -> Camera:
    """The pose, scale and distance from which the head looks as the portrait's face does, in that image's pixels."""
    model, sitting = head_model(), Sitting([portrait])
    model = replace(model, mean_mm=head.vertices_mm[: len(model.mean_mm)], identity_mm=model.identity_mm[..., :1])
    estimate = place_cameras(model, sitting, np.zeros(1))
    return solve(model, estimate, landmarks_of(model, sitting, estimate), steps=4, keep_identity=True).views[0].camera
