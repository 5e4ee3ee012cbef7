import numpy as np
import pytest
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOGeometry import vtkGLTFReader, vtkOBJReader
from vtkmodules.vtkIOPLY import vtkPLYReader

from lineament.errors import LineamentError
from lineament.head.export import export_head
from lineament.simulation.people import invent_person


@pytest.fixture(scope="module")
def head():
    return invent_person(4)


def read_with_vtk(path):
    reader = {".ply": vtkPLYReader, ".obj": vtkOBJReader, ".glb": vtkGLTFReader}[path.suffix]()
    reader.SetFileName(str(path))
    reader.Update()
    if path.suffix != ".glb":
        return reader.GetOutput()
    leaves = reader.GetOutput().NewIterator()
    leaves.InitTraversal()
    return leaves.GetCurrentDataObject()


@pytest.mark.parametrize("suffix", [".ply", ".obj", ".glb"])
def test_another_reader_gets_the_same_surface_and_uvs(head, tmp_path, suffix):
    path = tmp_path / f"Zoë's head{suffix}"
    export_head(head, path)
    mesh = read_with_vtk(path)
    corners = vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    assert np.abs(vtk_to_numpy(mesh.GetPoints().GetData())[corners] - head.vertices_mm[head.triangles]).max() < 1e-3
    uv = vtk_to_numpy(mesh.GetPointData().GetTCoords() or mesh.GetPointData().GetArray("TEXCOORD_0"))[corners]
    uv_from_top = uv if suffix == ".glb" else uv * [1, -1] + [0, 1]
    assert np.abs(uv_from_top - head.corner_uv).max() < 1e-3
    assert b"Synthetic head" in path.read_bytes()
    if suffix == ".glb":
        assert b"baseColorTexture" in path.read_bytes()
    else:
        assert (np.asarray(Image.open(tmp_path / "Zoë's_head-texture.png")) == head.texture).all()


def test_an_unknown_format_is_refused(head, tmp_path):
    with pytest.raises(LineamentError, match=r"head.stl: .*\.ply"):
        export_head(head, tmp_path / "head.stl")
    assert not list(tmp_path.iterdir())
