"""Writes a head as PLY, OBJ or GLB, with its texture."""

import os
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

from lineament.base.destinations import write_outputs
from lineament.errors import LineamentError
from lineament.head.head import Head
from lineament.head.maps import sample_texture
from lineament.head.raster import vertex_normals

SUFFIXES = (".ply", ".obj", ".glb")
NOTICE = "Synthetic head made by Lineament: an estimate, not a measurement. Units: mm."


def check_mesh_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise LineamentError(f"{path}: a head is saved as {', '.join(SUFFIXES)}.")
    if not path.parent.is_dir():
        raise LineamentError(f"{path}: its folder does not exist.")


def export_head(head: Head, path: Path, notice: str = NOTICE, *, replace: bool = False) -> None:
    """PLY and OBJ get their texture as `<name>-texture.png` beside them; GLB holds its own."""
    check_mesh_path(path)
    suffix = path.suffix.lower()
    if suffix == ".glb":
        write_outputs({path: _textured_mesh(head, notice).export(file_type="glb")}, replace)  # type: ignore[dict-item]
        return
    # Readers split these names at spaces.
    texture_path = path.with_name("_".join(f"{path.stem}-texture.png".split()))
    material_path, picture = texture_path.with_suffix(".mtl"), BytesIO()
    Image.fromarray(head.texture).save(picture, "png", compress_level=1)
    files = {texture_path: picture.getvalue()}
    if suffix == ".ply":
        files[path] = _ply(head, texture_path.name, notice)
    else:
        body = trimesh.exchange.obj.export_obj(
            _textured_mesh(head, notice), header=notice, mtl_name=material_path.name, digits=5
        )
        files[material_path] = os.fsencode(f"newmtl skin\nKd 1 1 1\nmap_Kd {texture_path.name}\n")
        files[path] = os.fsencode(body)
    write_outputs(files, replace and path.exists())  # leave to replace a mesh covers only that mesh's own texture


def _textured_mesh(head: Head, notice: str) -> trimesh.Trimesh:
    """These formats give a vertex one UV, so those on a seam are doubled."""
    corners = np.c_[head.triangles.ravel(), head.corner_uv.reshape(-1, 2)]
    unique, triangles = np.unique(corners, axis=0, return_inverse=True)
    source = unique[:, 0].astype(int)
    material = trimesh.visual.material.PBRMaterial(
        name="skin", baseColorTexture=Image.fromarray(head.texture), metallicFactor=0.0, roughnessFactor=0.7
    )
    return trimesh.Trimesh(
        head.vertices_mm[source],
        triangles.reshape(-1, 3),
        vertex_normals=vertex_normals(head.vertices_mm, head.triangles)[source],
        visual=trimesh.visual.TextureVisuals(uv=unique[:, 1:] * [1, -1] + [0, 1], material=material),
        metadata={"notice": notice},
        process=False,
    )


def _ply(head: Head, texture_name: str, notice: str) -> bytes:
    """With MeshLab's per-corner UVs, which trimesh does not write, and vertex colours for readers that ignore them."""
    uv = head.vertex_uv
    vertices = np.zeros(len(uv), [("at", "<f4", 3), ("colour", "u1", 3)])
    vertices["at"], vertices["colour"] = head.vertices_mm, sample_texture(head.texture, uv)
    faces = np.zeros(
        len(head.triangles), [("three", "u1"), ("corners", "<i4", 3), ("six", "u1"), ("uv", "<f4", (3, 2))]
    )
    faces["three"], faces["corners"], faces["six"], faces["uv"] = (
        3,
        head.triangles,
        6,
        head.corner_uv * [1, -1] + [0, 1],
    )
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"comment {notice}",
        f"comment TextureFile {texture_name}",
        f"element vertex {len(vertices)}",
        *(f"property float {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in ("red", "green", "blue")),
        f"element face {len(faces)}",
        "property list uchar int vertex_indices",
        "property list uchar float texcoord",
        "end_header\n",
    ]
    return os.fsencode("\n".join(header)) + vertices.tobytes() + faces.tobytes()
