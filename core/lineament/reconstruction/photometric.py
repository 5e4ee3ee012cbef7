"""Photometric fit, after NextFace (Dib et al. 2021): shape, albedo and light that together redraw the pixels.

The landmark fit's posterior is the prior. Its Cholesky factor whitens the search, so a few dozen steps suffice.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor
from torch.nn import functional

from lineament.base.threads import one_blas_thread
from lineament.face.crop import square_transform, warp
from lineament.head.albedo import LIGHT_SD, MODE_TEXELS, albedo_model, light_terms, to_log
from lineament.head.maps import blurred, resized
from lineament.head.model import Anchors
from lineament.head.template import template
from lineament.head.texels import texels
from lineament.progress import SILENT, Progress
from lineament.reconstruction.fitting.fit import Sitting
from lineament.reconstruction.fitting.parallax import FACE_CENTRE_MM
from lineament.reconstruction.fitting.solver import project_with_slopes, stepped, view_columns
from lineament.reconstruction.projection import Projection
from lineament.reconstruction.shape import Shape

SAMPLE_TEXELS = 128
IMAGE_PX, IMAGE_MM, IMAGE_BLUR_PX = 256, 256.0, 1.3
STEPS = 16
PIXEL_SD_LOG = 0.08  # beyond this a pixel is an outlier: a shine, a fringe, a beard, a spectacle frame
PIXEL_WORTH = 0.3  # neighbouring pixels err together, so each is a fraction of an observation
APPEARANCE_STEPS = 3
LEAST_SAMPLE_WEIGHT, LEAST_SAMPLES = 0.15, 100  # a photograph with fewer shows too little skin to use

tensor = partial(torch.tensor, dtype=torch.float32)


@dataclass(frozen=True, eq=False)
class _Scene:
    """One photograph. Within the landmark fit's uncertainty, projection is linear in the whitened terms."""

    image_log: Tensor
    at: Tensor  # samples x 2, from -1 to 1 across the image
    at_slopes: Tensor
    normals: Tensor  # samples x 3, in the camera's frame
    normal_slopes: Tensor
    mean_log: Tensor
    modes_log: Tensor  # samples x 3 x (tints and modes)
    weight: Tensor


@one_blas_thread()
def fit_shape_to_pixels(start: Shape, sitting: Sitting, progress: Progress = SILENT) -> Shape:
    """Moves the shape, by L-BFGS, to where a model of skin and light best explains the face's pixels."""
    assert start.estimate.information is not None
    covariance = np.linalg.inv(start.estimate.information)
    seen_terms = np.concatenate(
        [np.arange(len(start.estimate.identity))]
        + [np.concatenate(view_columns(start.model, view)[:2]) for view in range(len(sitting.portraits))]
    )
    unwhiten = np.zeros((len(covariance), len(seen_terms)))
    unwhiten[seen_terms] = np.linalg.cholesky(covariance[np.ix_(seen_terms, seen_terms)])
    projections = start.projections(sitting, MODE_TEXELS)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        scenes = [_scene(start, sitting, view, projection, unwhiten) for view, projection in enumerate(projections)]
        terms = _minimise([scene for scene in scenes if len(scene.weight) > LEAST_SAMPLES], len(seen_terms), progress)
    return Shape(start.model, stepped(start.model, start.estimate, unwhiten @ terms))


def _minimise(scenes: list[_Scene], term_count: int, progress: Progress) -> np.ndarray:
    trusts, calls = [scene.weight for scene in scenes], count()
    for _ in range(APPEARANCE_STEPS):
        trusts = [
            s.weight / (1 + _redraw(s, torch.zeros(term_count), trust)[0])
            for s, trust in zip(scenes, trusts, strict=True)
        ]

    def cost_and_slopes(values: np.ndarray) -> tuple[float, np.ndarray]:
        progress.report(min(next(calls) / STEPS, 1), "Fitting shape, albedo and light")
        terms = tensor(values).requires_grad_()
        cost = terms.square().sum()
        for scene, trust in zip(scenes, trusts, strict=True):
            misses, appearance_cost = _redraw(scene, terms, trust)
            cost = cost + appearance_cost + PIXEL_WORTH * (scene.weight * torch.log1p(misses)).sum()
        return cost.item(), torch.autograd.grad(cost, terms)[0].double().cpu().numpy()

    # SciPy's, because torch's optimisers take seconds to import.
    return minimize(cost_and_slopes, np.zeros(term_count), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x


def _redraw(scene: _Scene, terms: Tensor, trust: Tensor) -> tuple[Tensor, Tensor]:
    """Each sample's squared miss under the albedo and light that suit this shape best, and what those two cost."""
    at = scene.at + scene.at_slopes @ terms
    sampled = functional.grid_sample(scene.image_log, at[None, None], padding_mode="border", align_corners=False)
    seen_log = sampled[0, :, 0].T
    normals = functional.normalize(scene.normals + scene.normal_slopes @ terms, dim=1)
    light = torch.stack(light_terms(*normals.T), dim=-1) * tensor(LIGHT_SD) * 2  # type: ignore[arg-type]
    wanted = (seen_log - scene.mean_log) / PIXEL_SD_LOG
    with torch.no_grad():
        design = torch.cat([scene.modes_log, light[:, None].expand(-1, 3, -1)], dim=-1) / PIXEL_SD_LOG
        weighted = (design * (trust * PIXEL_WORTH / 3)[:, None, None]).flatten(0, 1).T
        normal = (weighted @ design.flatten(0, 1)).double() + torch.eye(design.shape[-1])
        appearance = torch.linalg.solve(normal, (weighted @ wanted.flatten()).double()).float()
    albedo, lamp = appearance.split([scene.modes_log.shape[-1], light.shape[-1]])
    drawn = (scene.modes_log @ albedo + (light @ lamp)[:, None]) / PIXEL_SD_LOG
    return (wanted - drawn).square().mean(dim=1), appearance.square().sum()


def _scene(shape: Shape, sitting: Sitting, view: int, projection: Projection, unwhiten: np.ndarray) -> _Scene:
    grid, model, skin = texels(SAMPLE_TEXELS), shape.model, albedo_model()
    weight = grid.face * resized(projection.weight * np.clip(projection.facing, 0, 1), SAMPLE_TEXELS)
    used = weight > LEAST_SAMPLE_WEIGHT
    anchors = Anchors(template().triangles[grid.raster.triangle[used]], grid.raster.weights[used])
    camera, vertices_mm = shape.estimate.views[view].camera, shape.photographed_mm(view)
    to_image = square_transform(camera.project(FACE_CENTRE_MM)[:2], IMAGE_MM * camera.px_per_mm, 0.0, IMAGE_PX)
    image_log = blurred(to_log(warp(sitting.portraits[view].photograph.pixels, to_image, IMAGE_PX)), IMAGE_BLUR_PX)

    def on_samples(per_vertex: Tensor) -> Tensor:
        corners = per_vertex[torch.tensor(anchors.vertices, dtype=torch.long)]
        return torch.einsum("nc,nc...->n...", tensor(anchors.weights), corners)

    camera_columns, expression_columns, _ = view_columns(model, view)
    moves_mm = tensor(model.identity_mm) @ tensor(unwhiten[: model.identity_mm.shape[-1]])
    moves_mm += tensor(model.expression_mm) @ tensor(unwhiten[expression_columns])
    normals, normal_slopes = _normals_with_slopes(tensor(vertices_mm), moves_mm)
    at_px, by_point, by_camera = project_with_slopes(camera.warped(to_image), anchors.on(vertices_mm))
    at_slopes = tensor(by_point) @ on_samples(moves_mm) + tensor(by_camera @ unwhiten[camera_columns])
    modes_log = np.stack([resized(mode, SAMPLE_TEXELS)[used] for mode in np.moveaxis(skin.modes_log, -1, 0)], axis=-1)
    return _Scene(
        image_log=tensor(image_log).permute(2, 0, 1)[None],
        at=tensor((at_px + 0.5) * 2 / IMAGE_PX - 1),
        at_slopes=at_slopes * 2 / IMAGE_PX,
        normals=on_samples(normals) @ tensor(camera.rotation.T),
        normal_slopes=tensor(camera.rotation) @ on_samples(normal_slopes),
        mean_log=tensor(resized(skin.mean_log, SAMPLE_TEXELS)[used]),
        modes_log=torch.cat([torch.eye(3).expand(len(modes_log), 3, 3), tensor(modes_log)], dim=-1),
        weight=tensor(weight[used]),
    )


def _normals_with_slopes(vertices_mm: Tensor, moves_mm: Tensor) -> tuple[Tensor, Tensor]:
    triangles = torch.tensor(template().triangles, dtype=torch.long)
    a, b, c = triangles.T
    first, second = vertices_mm[b] - vertices_mm[a], vertices_mm[c] - vertices_mm[a]
    areas = torch.linalg.cross(first, second)
    slopes = torch.linalg.cross(moves_mm[b] - moves_mm[a], second[..., None], dim=1)
    slopes += torch.linalg.cross(first[..., None], moves_mm[c] - moves_mm[a], dim=1)
    normals, normal_slopes = torch.zeros_like(vertices_mm), torch.zeros_like(moves_mm)
    for corner in (a, b, c):
        normals.index_add_(0, corner, areas)
        normal_slopes.index_add_(0, corner, slopes)
    length = normals.norm(dim=1, keepdim=True) + 1e-9
    return normals / length, normal_slopes / length[..., None]
