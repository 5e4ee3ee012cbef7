import hashlib
import zipfile

import pytest

from lineament.errors import Cancelled, LineamentError
from lineament.models import store
from lineament.models.manifest import Archive, Model
from lineament.progress import Progress

WEIGHTS = b"made-up weights"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A one-model manifest whose archive lies in a folder that pip takes for its index."""
    index = tmp_path / "index"
    index.mkdir()
    path = index / "madeup-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("madeup/weights.bin", WEIGHTS)
        archive.writestr("madeup-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: madeup\nVersion: 1.0\n")
        archive.writestr("madeup-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    model = Model("net", sha256(WEIGHTS), "madeup/weights.bin")
    archives = (Archive("madeup==1.0", sha256(path.read_bytes()), "CC0", (model,)),)
    monkeypatch.setattr(store, "archives", lambda: archives)
    monkeypatch.setenv("LINEAMENT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    return path


def test_first_use_fetches_with_progress_and_later_use_does_not(wheel):
    activities = []
    assert store.model_file("net", Progress(lambda _, activity: activities.append(activity))).read_bytes() == WEIGHTS
    assert set(activities) == {"Downloading madeup==1.0"}
    wheel.unlink()
    assert store.model_file("net").read_bytes() == WEIGHTS


def test_a_changed_archive_is_refused_and_nothing_is_kept(wheel):
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("extra", "x")
    with pytest.raises(LineamentError, match=r"madeup==1.0: could not be downloaded.*HASHES"):
        store.ensure_models()
    assert store.missing_models() == ["net"]
    assert not [path for path in store.cache_folder().rglob("*") if path.is_file()]


def test_with_no_index_the_message_names_the_offline_way(wheel):
    wheel.unlink()
    with pytest.raises(LineamentError, match="models import FOLDER"):
        store.ensure_models()


def test_a_damaged_file_is_fetched_again(wheel, monkeypatch):
    store.model_file("net").write_bytes(b"damaged")
    monkeypatch.setattr(store, "_verified", set())
    assert store.missing_models() == ["net"]
    assert store.model_file("net").read_bytes() == WEIGHTS


def test_a_download_can_be_cancelled(wheel):
    progress = Progress()
    progress.cancelled.set()
    with pytest.raises(Cancelled):
        store.ensure_models(progress)


@pytest.mark.parametrize("as_archive", [True, False])
def test_import_knows_files_by_their_hash(wheel, tmp_path, as_archive):
    (tmp_path / "stick" / "deep").mkdir(parents=True)
    (tmp_path / "stick" / "deep" / "renamed").write_bytes(wheel.read_bytes() if as_archive else WEIGHTS)
    wheel.unlink()
    assert store.import_models(tmp_path / "stick") == ["net"]
    assert store.model_file("net").read_bytes() == WEIGHTS


def test_import_refuses_a_folder_without_models(wheel, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(LineamentError, match="holds none"):
        store.import_models(tmp_path / "empty")
