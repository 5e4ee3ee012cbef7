"""Draws heads with OpenGL, off screen. Run as a program, it serves the window; see `rendering.py`."""

import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QGuiApplication, QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLFramebufferObjectFormat,
    QOpenGLShader,
    QOpenGLShaderProgram,
    QOpenGLTexture,
)

from lineament.base.arrays import Floats, Ints, Rgb
from lineament.errors import LineamentError
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament_app.scene import BACKDROP, UNSEEN_COLOUR, Scene, Shot, heat_colours

CLAY = (0.80, 0.77, 0.73)
FINISHES = {  # ambient, diffuse, gloss, and the opacity of the triangles' edges
    "textured": (0.68, 0.46, 0.0, 0.0),
    "clay": (0.2, 0.86, 0.08, 0.0),
    "wireframe": (0.6, 0.65, 0.08, 0.5),
    "unseen": (0.6, 0.5, 0.0, 0.0),
    "disagreement": (0.42, 0.6, 0.0, 0.0),
}
DEPTH_MARGIN_MM = 350.0  # no part of a head is farther than this from its origin
SAMPLES = 4
GL_TRIANGLES, GL_DEPTH_TEST, GL_FLOAT, GL_RENDERER, GL_VERSION = 0x4, 0xB71, 0x1406, 0x1F01, 0x1F02
GL_COLOUR_AND_DEPTH = 0x4100

# OpenGL 2.1 is what remote desktops, virtual machines and the software driver in Qt for Windows all have.
VERTEX_SHADER = """#version 120
uniform mat4 to_clip, rotation;
attribute vec3 position_mm, normal, paint, corner;
varying vec3 facing, colour_or_uv, from_edges;
void main() {
    gl_Position = to_clip * vec4(position_mm, 1);
    facing = mat3(rotation) * normal;
    colour_or_uv = paint;
    from_edges = corner;
}"""
FRAGMENT_SHADER = """#version 120
uniform sampler2D skin;
uniform bool textured;
uniform vec3 light;
uniform vec4 finish;
varying vec3 facing, colour_or_uv, from_edges;
void main() {
    vec3 colour = textured ? texture2D(skin, colour_or_uv.xy).rgb : colour_or_uv;
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    float shade = finish.x + finish.y * max(dot(normal, light), 0.0);
    shade += finish.z * pow(max(reflect(-light, normal).z, 0.0), 18.0);
    vec3 edges_px = from_edges / max(fwidth(from_edges), 1e-6);
    float edge = finish.w * (1.0 - smoothstep(0.0, 0.9, min(edges_px.x, min(edges_px.y, edges_px.z))));
    gl_FragColor = vec4(mix(colour, vec3(0.16, 0.24, 0.36), edge) * shade, 1);
}"""
ATTRIBUTES = ("position_mm", "normal", "paint", "corner")  # three floats each
ATTRIBUTE_BYTES = 12


@dataclass(frozen=True)
class _Mesh:
    corners: QOpenGLBuffer
    texture: QOpenGLTexture | None


class HeadRenderer:
    def __init__(self) -> None:
        self._application = QGuiApplication.instance() or QGuiApplication([])
        wanted = QSurfaceFormat()
        wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
        QSurfaceFormat.setDefaultFormat(wanted)
        self._surface, self._context, self._program = QOffscreenSurface(), QOpenGLContext(), QOpenGLShaderProgram()
        self._surface.create()
        if not (
            self._context.create()
            and self._context.makeCurrent(self._surface)
            and self._program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Vertex, VERTEX_SHADER)
            and self._program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Fragment, FRAGMENT_SHADER)
            and self._program.bind()
        ):
            raise LineamentError("this display offers no OpenGL 2.1.")
        self._gl, self._uniform = self._context.functions(), self._program.uniformLocation
        self._gl.glEnable(GL_DEPTH_TEST)
        self._gl.glClearColor(*np.divide([*BACKDROP, 255], 255))
        self._meshes: dict[Head, _Mesh] = {}
        self._look: tuple[object, ...] = ()
        self._canvas: QOpenGLFramebufferObject | None = None

    def draw(self, scene: Scene) -> list[Rgb]:
        """One image for each shot."""
        heads = [shot.head for shot in scene.shots]
        look = (scene.style, *(heads if scene.style == "disagreement" else ()))
        kept = self._meshes if look == self._look else {}
        self._meshes, self._look = {head: kept.get(head) or _mesh(head, scene.style, heads) for head in heads}, look
        self._program.setUniformValue(self._uniform("light"), *scene.light)
        self._program.setUniformValue(self._uniform("finish"), *FINISHES[scene.style])
        return [self._shoot(shot) for shot in scene.shots]

    def describe(self) -> str:
        return ", ".join(str(self._gl.glGetString(name)) for name in (GL_RENDERER, GL_VERSION))

    def _shoot(self, shot: Shot) -> Rgb:
        (width, height), mesh, program = shot.size_px, self._meshes[shot.head], self._program
        if not self._canvas or self._canvas.size().toTuple() != (width, height):
            self._canvas = _canvas(width, height)
        self._canvas.bind()
        self._gl.glViewport(0, 0, width, height)
        self._gl.glClear(GL_COLOUR_AND_DEPTH)
        program.setUniformValue(self._uniform("to_clip"), _matrix(_to_clip(shot.camera, width, height)))
        program.setUniformValue(self._uniform("rotation"), _matrix(np.pad(shot.camera.rotation, (0, 1))))
        program.setUniformValue1i(self._uniform("textured"), mesh.texture is not None)
        if mesh.texture:
            mesh.texture.bind()
        mesh.corners.bind()
        for index, place in enumerate(map(program.attributeLocation, ATTRIBUTES)):
            program.enableAttributeArray(place)
            program.setAttributeBuffer(place, GL_FLOAT, index * ATTRIBUTE_BYTES, 3, len(ATTRIBUTES) * ATTRIBUTE_BYTES)
        self._gl.glDrawArrays(GL_TRIANGLES, 0, shot.head.triangles.size)
        image = self._canvas.toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.frombuffer(image.constBits(), np.uint8).reshape(height, width, 4)[..., :3].copy()


def _canvas(width: int, height: int) -> QOpenGLFramebufferObject:
    layout = QOpenGLFramebufferObjectFormat()
    layout.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
    layout.setSamples(SAMPLES)
    return QOpenGLFramebufferObject(width, height, layout)


def _to_clip(camera: Camera, width: int, height: int) -> Floats:
    """Makes OpenGL project as `camera` does."""
    to_lens = np.r_[np.c_[camera.rotation, [0, 0, -camera.distance_mm]], [[0, 0, 0, 1]]]
    across, down = 2 * camera.px_per_mm * camera.distance_mm / np.array([width, height])
    x, y = (camera.centre_px + 0.5) / [width / 2, height / 2] - 1
    near, far = max(10.0, camera.distance_mm - DEPTH_MARGIN_MM), camera.distance_mm + DEPTH_MARGIN_MM
    depth = [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)]
    return np.array([[across, 0, -x, 0], [0, down, y, 0], depth, [0, 0, -1, 0]]) @ to_lens


def _matrix(values: Floats) -> QMatrix4x4:
    return QMatrix4x4(values.ravel().tolist())


def _mesh(head: Head, style: str, all_heads: Sequence[Head]) -> _Mesh:
    """Each triangle has its own corners, since a vertex on a seam has two places in the texture."""
    textured = style in ("textured", "unseen")
    vertices_mm, triangles = head.photographed_mm if textured else head.vertices_mm, head.triangles
    if textured:
        paint = np.pad(head.corner_uv, [(0, 0), (0, 0), (0, 1)])
    elif style == "disagreement":
        from lineament.reconstruction.disagreement import disagreement_mm

        paint = heat_colours(disagreement_mm(all_heads))[triangles] / 255
    else:
        paint = np.array(CLAY)
    columns = vertices_mm[triangles], _corner_normals(vertices_mm, triangles), paint, np.eye(3)
    content = np.concatenate(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32).tobytes()
    corners = QOpenGLBuffer()
    corners.create()
    corners.bind()
    corners.allocate(content, len(content))
    pixels = _with_unseen_marked(head) if style == "unseen" else head.texture
    return _Mesh(corners, _texture(pixels) if textured else None)


def _corner_normals(vertices_mm: Floats, triangles: Ints) -> Floats:
    """Not the core's `vertex_normals`, which would bring Numba's LLVM into a process that holds the driver's."""
    first, second, third = vertices_mm[triangles.T]
    normals = np.zeros_like(vertices_mm)
    np.add.at(normals, triangles, np.cross(second - first, third - first)[:, None])
    return (normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12))[triangles]


def _with_unseen_marked(head: Head) -> Rgb:
    seen = head.seen[..., None].astype(np.float32)
    return (head.texture * seen + np.array(UNSEEN_COLOUR, np.float32) * (1 - seen)).astype(np.uint8)


def _texture(pixels: Rgb) -> QOpenGLTexture:
    content, (height, width, _) = pixels.tobytes(), pixels.shape
    image = QImage(content, width, height, 3 * width, QImage.Format.Format_RGB888)
    texture = QOpenGLTexture(image, QOpenGLTexture.MipMapGeneration.DontGenerateMipMaps)
    texture.setMinMagFilters(QOpenGLTexture.Filter.Linear, QOpenGLTexture.Filter.Linear)
    texture.setWrapMode(QOpenGLTexture.WrapMode.ClampToEdge)
    return texture


def serve() -> None:
    """Answers the window's requests until it closes the pipe. A head is sent once, and after that only its key."""
    renderer = HeadRenderer()
    heads: dict[int, Head] = {}
    with suppress(EOFError, BrokenPipeError):
        while True:
            new_heads, views, style, light = pickle.load(sys.stdin.buffer)
            heads = {key: new_heads.get(key) or heads[key] for key, _, _ in views}
            shots = tuple(Shot(heads[key], camera, size_px) for key, camera, size_px in views)
            pickle.dump(renderer.draw(Scene(shots, style, light)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    renderer.draw(Scene(()))  # frees the textures while their context lives


if __name__ == "__main__":
    serve()
