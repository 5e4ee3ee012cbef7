"""Connectivity of triangle meshes."""

import numpy as np
from scipy import sparse

from lineament.base.arrays import Floats, Ints
from lineament.head.raster import vertex_normals


def directed_edges(faces: Ints) -> Ints:
    return np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2)


def adjacency(faces: Ints, vertex_count: int) -> sparse.csr_array:
    first, second = directed_edges(faces).T
    links = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(vertex_count, vertex_count))
    return ((links + links.T) > 0).astype(float)


def neighbour_mean(faces: Ints, vertex_count: int) -> sparse.csr_array:
    links = adjacency(faces, vertex_count)
    return sparse.csr_array(links / links.sum(axis=1)[:, None])


def boundary_loops(faces: Ints) -> list[Ints]:
    """Each runs against the faces' winding, so that faces built along it close the hole."""
    edges = set(map(tuple, directed_edges(faces).tolist()))
    following = {second: first for first, second in sorted(edges) if (second, first) not in edges}
    loops = []
    while following:
        loop = [next(iter(following))]
        while (vertex := following.pop(loop[-1])) != loop[0]:
            loop.append(vertex)
        loops.append(np.array(loop))
    return loops


def fan(loop: Ints, centre: int) -> Ints:
    return np.c_[loop, np.roll(loop, -1), np.full(len(loop), centre)]


def band(first: Ints, second: Ints) -> Ints:
    """Triangles between two rows of vertices."""
    return np.r_[np.c_[first[:-1], first[1:], second[1:]], np.c_[first[:-1], second[1:], second[:-1]]]


def split_triangles(triangles: Ints, corner_uv: Floats) -> tuple[Ints, Ints, Floats]:
    """Each into four. Returns the edges, whose midpoints follow the old vertices, the new triangles and their UVs."""
    edges, edge_index = np.unique(np.sort(directed_edges(triangles)), axis=0, return_inverse=True)
    corners = np.c_[triangles, edge_index.reshape(-1, 3) + triangles.max() + 1]
    uv = np.concatenate([corner_uv, (corner_uv + np.roll(corner_uv, -1, axis=1)) / 2], axis=1)
    pattern = [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]
    return edges, corners[:, pattern].reshape(-1, 3), uv[:, pattern].reshape(-1, 3, 2)


def with_flat_midpoints(per_vertex: Floats, edges: Ints) -> Floats:
    return np.r_[per_vertex, per_vertex[edges].mean(axis=1)]


def with_curved_midpoints(vertices: Floats, triangles: Ints, edges: Ints) -> Floats:
    """Appends each edge's midpoint, lifted onto the curve that its ends' normals imply (Phong tessellation)."""
    vertices = vertices.astype(np.float32)
    normals = vertex_normals(vertices, triangles)
    (first, second), (first_normal, second_normal) = vertices[edges.T], normals[edges.T]
    along = second - first
    lift = np.einsum("ij,ij->i", along, second_normal)[:, None] * second_normal
    lift -= np.einsum("ij,ij->i", along, first_normal)[:, None] * first_normal
    return np.r_[vertices, (first + second) / 2 + lift / 8]
