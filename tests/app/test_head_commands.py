import numpy as np
import trimesh
from PIL import Image

from lineament_app.cli import main


def test_reconstruct_writes_a_head_in_mm_and_prints_only_its_path(sample_images, tmp_path, capsys):
    out = tmp_path / "head.ply"
    assert main(["reconstruct", str(sample_images[0]), "--method", "landmark", "--out", str(out)]) == 0
    assert capsys.readouterr().out == f"{out}\n"
    assert 140 < np.ptp(trimesh.load(out).vertices[:, 0]) < 220


def test_reconstruct_refuses_an_image_with_no_face(tmp_path, capsys):
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "wall.png")
    assert main(["reconstruct", str(tmp_path / "wall.png"), "--out", str(tmp_path / "head.glb")]) == 2
    assert "wall.png: no face found" in capsys.readouterr().err
    assert not (tmp_path / "head.glb").exists()


def test_exported_models_import_into_an_empty_cache(tmp_path, monkeypatch, capsys):
    assert main(["models", "export", str(tmp_path / "stick")]) == 0
    monkeypatch.setenv("LINEAMENT_CACHE", str(tmp_path / "cache"))
    capsys.readouterr()
    main(["models"])
    assert "ready" not in capsys.readouterr().out
    assert main(["models", "import", str(tmp_path / "stick")]) == 0
    assert "missing" not in capsys.readouterr().out
