"""Writes a capture as a mesh in mm."""

from pathlib import Path

import trimesh

from lineament.base.destinations import write_outputs
from lineament.head.export import check_mesh_path, export_head
from lineament.rgbd.capture import SIMULATED_NOTICE, Capture
from lineament.rgbd.fusion.scan import Scan, scan_of

NOTICE = "Fused from depth views by Lineament. Units: mm."
HEAD_NOTICE = f"{NOTICE} What no camera saw is the head model's guess."


def export_capture(capture: Capture, path: Path, *, replace: bool = False) -> None:
    """PLY holds only what was measured. OBJ and GLB hold the whole textured head, completed by the model."""
    check_mesh_path(path)
    if path.suffix.lower() == ".ply":
        export_scan(scan_of(capture), path, capture.simulated, replace=replace)
    else:
        export_head(capture.head, path, _labelled(HEAD_NOTICE, capture.simulated), replace=replace)


def export_scan(scan: Scan, path: Path, simulated: bool, *, replace: bool = False) -> None:
    mesh = trimesh.Trimesh(scan.vertices_mm, scan.triangles, vertex_colors=scan.colours, process=False)
    comment = f"\ncomment {_labelled(NOTICE, simulated)}"
    content = trimesh.exchange.ply.export_ply(mesh, vertex_normal=False)
    write_outputs({path: content.replace(b"\nelement vertex", f"{comment}\nelement vertex".encode(), 1)}, replace)


def _labelled(notice: str, simulated: bool) -> str:
    return f"{notice} {SIMULATED_NOTICE}" if simulated else notice
