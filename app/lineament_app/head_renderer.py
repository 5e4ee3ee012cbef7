"""Draws heads with VTK, off screen. Run as a program, it serves the window; see `rendering.py`."""

import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from vtkmodules import vtkRenderingOpenGL2  # noqa: F401  (registers the OpenGL classes)
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkTriangleMeshPointNormals
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkLight,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkRenderWindow,
    vtkTexture,
)

from lineament.arrays import Floats, Ints, Rgb
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament_app.scene import BACKDROP, UNSEEN_COLOUR, Scene, Shot, heat_colours

CLAY = (0.80, 0.77, 0.73)
LIGHTING = {
    "wireframe": (0.6, 0.65),
    "textured": (0.68, 0.46),
    "unseen": (0.6, 0.5),
    "disagreement": (0.42, 0.6),
}  # ambient, diffuse
DEPTH_MARGIN_MM = 350.0  # no part of a head is farther than this from its origin


class HeadRenderer:
    def __init__(self) -> None:
        self._window, self._renderer, self._light = vtkRenderWindow(), vtkRenderer(), vtkLight()
        self._window.SetOffScreenRendering(True)
        self._window.SetMultiSamples(4)
        self._window.AddRenderer(self._renderer)
        self._renderer.SetBackground(*np.divide(BACKDROP, 255))
        self._light.SetLightTypeToCameraLight()
        self._renderer.AddLight(self._light)
        self._actors: dict[Head, Any] = {}
        self._look: tuple[object, ...] = ()

    def draw(self, scene: Scene) -> list[Rgb]:
        """One image for each shot."""
        heads = [shot.head for shot in scene.shots]
        look = (scene.style, *(heads if scene.style == "disagreement" else ()))
        for head in [head for head in self._actors if look != self._look or head not in heads]:
            self._renderer.RemoveActor(self._actors.pop(head))
        self._look = look
        for head in heads:
            if head not in self._actors:
                self._actors[head] = _actor(head, scene.style, heads)
                self._renderer.AddActor(self._actors[head])
        self._light.SetPosition(*scene.light)
        return [self._shoot(shot) for shot in scene.shots]

    def describe(self) -> str:
        self._window.Render()
        lines = self._window.ReportCapabilities().splitlines()
        return ", ".join(
            line.partition(":")[2].strip() for line in lines if line.startswith(("OpenGL rend", "OpenGL vers"))
        )

    def _shoot(self, shot: Shot) -> Rgb:
        width, height = shot.size_px
        for head, actor in self._actors.items():
            actor.SetVisibility(head is shot.head)
        self._window.SetSize(width, height)
        _aim(self._renderer.GetActiveCamera(), shot.camera, width, height)
        self._window.Render()
        pixels = vtkUnsignedCharArray()
        self._window.GetPixelData(0, 0, width - 1, height - 1, True, pixels, 0)
        return vtk_to_numpy(pixels).reshape(height, width, 3)[::-1].copy()


def _aim(lens: Any, camera: Camera, width: int, height: int) -> None:
    """Makes VTK's camera project as `camera` does."""
    lens.SetPosition(*camera.position_mm)
    lens.SetFocalPoint(0, 0, 0)
    lens.SetViewUp(*camera.rotation[1])
    lens.SetViewAngle(2 * np.degrees(np.arctan(height / 2 / camera.px_per_mm / camera.distance_mm)))
    x, y = (camera.centre_px + 0.5) / [width / 2, height / 2] - 1
    lens.SetWindowCenter(-x, y)
    lens.SetClippingRange(max(10.0, camera.distance_mm - DEPTH_MARGIN_MM), camera.distance_mm + DEPTH_MARGIN_MM)


def _actor(head: Head, style: str, all_heads: Sequence[Head]) -> Any:
    """Each triangle has its own corners, since a vertex on a seam has two places in the texture."""
    textured = style in ("textured", "unseen")
    vertices_mm = head.photographed_mm if textured else head.vertices_mm
    corners = head.triangles.ravel()
    smoother = vtkTriangleMeshPointNormals()
    smoother.SetInputData(_mesh(vertices_mm, corners))
    smoother.Update()
    mesh = _mesh(vertices_mm[corners], np.arange(len(corners)))
    mesh.GetPointData().SetNormals(_array(vtk_to_numpy(smoother.GetOutput().GetPointData().GetNormals())[corners]))
    mapper, actor = vtkPolyDataMapper(), vtkActor()
    mapper.SetInputData(mesh)
    actor.SetMapper(mapper)
    surface = actor.GetProperty()
    if textured:
        mesh.GetPointData().SetTCoords(_array(head.corner_uv.reshape(-1, 2)))
        actor.SetTexture(_texture(_with_unseen_marked(head) if style == "unseen" else head.texture))
    elif style == "disagreement":
        from lineament.reconstruction.disagreement import disagreement_mm

        colours = heat_colours(disagreement_mm(all_heads))[corners]
        mesh.GetPointData().SetScalars(numpy_to_vtk(colours, deep=True))
    else:
        surface.SetColor(*CLAY)
        surface.SetSpecular(0.08)
        surface.SetSpecularPower(18)
    ambient, diffuse = LIGHTING.get(style, (0.2, 0.86))
    surface.SetAmbient(ambient)
    surface.SetDiffuse(diffuse)
    surface.SetEdgeVisibility(style == "wireframe")
    surface.SetEdgeColor(0.16, 0.24, 0.36)
    surface.SetEdgeOpacity(0.5)
    surface.SetLineWidth(0.35)
    return actor


def _mesh(vertices_mm: Floats, corners: Ints) -> Any:
    points, triangles, mesh = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(_array(vertices_mm))
    triangles.SetData(3, numpy_to_vtk(corners.astype(np.int64), deep=True))
    mesh.SetPoints(points)
    mesh.SetPolys(triangles)
    return mesh


def _with_unseen_marked(head: Head) -> Rgb:
    seen = head.seen[..., None].astype(np.float32)
    return (head.texture * seen + np.array(UNSEEN_COLOUR, np.float32) * (1 - seen)).astype(np.uint8)


def _texture(pixels: Rgb) -> Any:
    image, texture = vtkImageData(), vtkTexture()
    image.SetDimensions(pixels.shape[1], pixels.shape[0], 1)
    image.GetPointData().SetScalars(numpy_to_vtk(pixels.reshape(-1, 3), deep=True))
    texture.SetInputData(image)
    texture.InterpolateOn()
    return texture


def _array(values: Floats) -> Any:
    return numpy_to_vtk(np.ascontiguousarray(values, np.float32), deep=True)


def serve() -> None:
    """Answers the window's requests until it closes the pipe. A head is sent once, and after that only its key."""
    renderer = HeadRenderer()
    heads: dict[int, Head] = {}
    while True:
        new_heads, views, style, light = pickle.load(sys.stdin.buffer)
        heads = {key: new_heads.get(key) or heads[key] for key, _, _ in views}
        shots = tuple(Shot(heads[key], camera, size_px) for key, camera, size_px in views)
        pickle.dump(renderer.draw(Scene(shots, style, light)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        serve()
