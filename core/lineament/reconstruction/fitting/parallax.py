"""Depth from two photographs of one person: the same speck of skin must land on itself in both."""

import cv2
import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.face.crop import square_transform, transformed, warp
from lineament.head.camera import Camera
from lineament.head.maps import blurred, ramp, resized, sample
from lineament.head.model import Anchors
from lineament.head.raster import rasterise, vertex_normals
from lineament.head.template import SKIN, template
from lineament.head.visibility import facing
from lineament.reconstruction.fitting.solver import Constraint, Sighting, project_with_slopes

CROP_PX, CROP_MM = 400, 250.0
FACE_CENTRE_MM = np.array([0.0, -35.0, -15.0])
WINDOW_PX = 13
SEARCH_PX = (7, 2)  # across and down
SEARCH_CELL_PX, SEARCH_SIGMA_CELLS = 4, 1.8
FAR_SHIFT_COST = 0.3
FINE_PX, SPECK_PX, BROAD_PX = 0.75, 9, 3.5
NOISE_LOG = 0.003
LEAST_CORRELATION = 0.4
LEAST_FACING = 0.3
BEST_SD_MM = 0.45  # neighbouring windows overlap, so each is worth less than its own accuracy
OUTLIER_SD = 1.5


def detail_crop(pixels: Rgb, camera: Camera) -> tuple[Floats, Floats]:
    """The face's fine detail with the lighting taken out, and the transform to it."""
    to_crop = square_transform(camera.project(FACE_CENTRE_MM)[:2], CROP_MM * camera.px_per_mm, 0.0, CROP_PX)
    return np.log(warp(pixels, to_crop, CROP_PX)[..., 1].astype(np.float32) + 8), to_crop


def parallax_constraint(
    views: tuple[int, int], crops: list[tuple[Floats, Floats]], cameras: list[Camera], shapes_mm: list[Floats]
) -> Constraint:
    """Redraws the first photograph as the second camera would see it, and tracks what is out of place."""
    mesh, (first, second) = template(), views
    (source, to_source), (target, to_target) = crops[first], crops[second]
    in_source = cameras[first].warped(to_source).project(shapes_mm[first])[:, :2]
    in_target = cameras[second].warped(to_target).project(shapes_mm[second])
    raster = rasterise(in_target, mesh.triangles, (CROP_PX, CROP_PX))
    seen = np.minimum(*(facing(shapes_mm[view], cameras[view]) for view in views))
    shared = (raster.interpolate(seen[:, None], mesh.triangles)[..., 0] > 0.12).astype(np.float32)
    redrawn = sample(source, raster.interpolate(in_source, mesh.triangles))
    redrawn, target = (_detail(image, shared) for image in (redrawn, target))

    skin = np.unique(mesh.triangles[mesh.parts == SKIN])
    _, y_mm, z_mm = mesh.vertices_mm[skin].T
    chosen = skin[(seen[skin] > LEAST_FACING) & (y_mm < 55) & (y_mm > -115) & (z_mm > -85)]
    chosen = chosen[np.unique((in_target[chosen, :2] // 5).astype(int), axis=0, return_index=True)[1]]
    start_px = in_target[chosen, :2].astype(np.float32)
    end_px, strength = _track(redrawn, target, start_px)

    normals = vertex_normals(shapes_mm[second], mesh.triangles)[chosen]
    source_px, by_source, _ = project_with_slopes(cameras[first], shapes_mm[first][chosen])
    by_target = project_with_slopes(cameras[second], shapes_mm[second][chosen])[1]
    # How a slide along the surface in the source shows in the target: such a slide is no error.
    slide = by_target @ np.linalg.inv(np.concatenate([by_source, normals[:, None]], axis=1))[..., :2]
    weights = strength / BEST_SD_MM / cameras[second].px_per_mm
    target_px = transformed(end_px, cv2.invertAffineTransform(to_target))
    sightings = (Sighting(second, target_px, weights), Sighting(first, source_px, -weights @ slide))
    return Constraint(Anchors.at(chosen), sightings, OUTLIER_SD)


def _detail(image: Floats, shared: Floats) -> Floats:
    """Only what is darker than its surroundings, such as pores and freckles: a shine moves with the camera."""
    image = blurred(image, FINE_PX)
    specks = cv2.morphologyEx(image, cv2.MORPH_BLACKHAT, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (SPECK_PX,) * 2))
    detail = (specks - blurred(specks * shared, BROAD_PX) / (blurred(shared, BROAD_PX) + 1e-3)) * shared
    return detail / (np.sqrt(blurred(detail**2, 4.0)) + NOISE_LOG)


def _track(first: Floats, second: Floats, start_px: Floats) -> tuple[Floats, Floats]:
    """Where the points went, and for each a 2 x 2 weight up to 1: along an edge, or between unlike patches, it is 0."""
    if not len(start_px):
        return start_px, np.zeros((0, 2, 2))
    images = [np.clip(image * 45 + 128, 0, 255).astype(np.uint8) for image in (first, second)]
    end_px, found, _ = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
        *images,
        start_px,
        _search(first, second, start_px),
        winSize=(WINDOW_PX,) * 2,
        maxLevel=0,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    window = np.moveaxis(np.mgrid[:WINDOW_PX, :WINDOW_PX], 0, -1).reshape(-1, 2) - WINDOW_PX // 2
    before, after = sample(first, start_px[:, None] + window), sample(second, end_px[:, None] + window)
    correlation = (before * after).sum(1) / np.sqrt((before**2).sum(1) * (after**2).sum(1) + 1e-6)
    slopes = sample(np.dstack(list(np.gradient(first))[::-1]), start_px[:, None] + window)
    energies, axes = np.linalg.eigh(slopes.swapaxes(1, 2) @ slopes)
    trust = ramp(correlation, LEAST_CORRELATION, 0.8) * found[:, 0]
    return end_px, (axes * (trust[:, None] * energies / (energies[:, 1:] + 1e-6))[:, None]).swapaxes(1, 2)


def _search(first: Floats, second: Floats, start_px: Floats) -> Floats:
    """The best whole-pixel shift of a wider window, since specks are too fine to be followed from afar."""
    across, down = SEARCH_PX
    shifts = np.mgrid[-across : across + 1, -down : down + 1].reshape(2, -1).T
    padded = np.pad(second, ((down, down), (across, across)))
    cell_count = CROP_PX // SEARCH_CELL_PX
    rows, columns = (start_px[:, ::-1] / SEARCH_CELL_PX).astype(int).clip(0, cell_count - 1).T
    products = (first * padded[down + dy :, across + dx :][:CROP_PX, :CROP_PX] for dx, dy in shifts)
    agreement = [blurred(resized(product, cell_count), SEARCH_SIGMA_CELLS)[rows, columns] for product in products]
    nearness = np.exp(-((shifts / [across, down]) ** 2).sum(axis=1) * FAR_SHIFT_COST)
    return (start_px + shifts[np.argmax(agreement * nearness[:, None], axis=0)]).astype(np.float32)
