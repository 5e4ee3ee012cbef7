import hashlib
import os
import re
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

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


@pytest.fixture
def mirror(wheel, monkeypatch):
    """The only index that pip knows, on this machine. Set its `fault`."""
    content, released = wheel.read_bytes(), Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if server.fault == "unreachable":
                return
            is_file = self.path.endswith(".whl")
            body = content if is_file else f'<a href="/{wheel.name}">{wheel.name}</a>'.encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/octet-stream" if is_file else "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=9999")
            self.end_headers()
            faulty = {"cut": body[:99], "stalled": body[:99], "corrupt": body[::-1]}
            self.wfile.write(faulty.get(server.fault, body) if is_file else body)
            if is_file and server.fault == "stalled":
                server.progress.cancelled.set()
                released.wait()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.progress = None, Progress()
        for name in [name for name in os.environ if name.startswith("PIP_") or name.upper().endswith("_PROXY")]:
            monkeypatch.delenv(name)
        address = f"127.0.0.1:{server.server_port}"
        settings = {"CONFIG_FILE": os.devnull, "INDEX_URL": f"http://{address}/", "TRUSTED_HOST": address}
        for name, value in (settings | {"RETRIES": "1", "RESUME_RETRIES": "0"}).items():
            monkeypatch.setenv(f"PIP_{name}", value)
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        released.set()
        server.shutdown()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "cut short"),
        ("corrupt", "changed on its way"),
        ("unreachable", "check the network"),
        ("stalled", "Cancel"),
    ],
)
def test_a_failed_download_is_explained_leaves_nothing_and_can_be_repeated(mirror, fault, message):
    mirror.fault = fault
    with pytest.raises(LineamentError, match=message):
        store.ensure_models(mirror.progress)
    assert [path.name for path in store.cache_folder().rglob("*")] == ["models"]
    mirror.fault = None
    assert store.model_file("net").read_bytes() == WEIGHTS


def test_a_full_disk_is_named_and_leaves_no_part_of_a_model(wheel):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5, limits[1]))
    try:
        with pytest.raises(LineamentError, match=r"cache: the models cannot be saved.*LINEAMENT_CACHE"):
            store.import_models(wheel.parent)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in store.cache_folder().rglob("*")] == ["models"]


def test_first_use_fetches_with_progress_and_later_use_does_not(wheel):
    activities = []
    assert store.model_file("net", Progress(lambda _, activity: activities.append(activity))).read_bytes() == WEIGHTS
    assert set(activities) == {"Downloading madeup==1.0"}
    wheel.unlink()
    assert store.model_file("net").read_bytes() == WEIGHTS


def test_a_changed_archive_is_refused_and_nothing_is_kept(wheel):
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("extra", "x")
    with pytest.raises(LineamentError, match=r"madeup==1.0: could not be downloaded.*changed on its way"):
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


@pytest.fixture
def maker(mirror, wheel, monkeypatch):
    """Adds an optional model, which is the wheel as a plain file at its maker's address."""
    digest, url = sha256(wheel.read_bytes()), f"http://127.0.0.1:{mirror.server_port}/{wheel.name}"
    archives = (*store.archives(), Archive("maker/models", digest, "MIT", (Model("better", digest),), url, True))
    store.ensure_models()
    monkeypatch.setattr(store, "archives", lambda: archives)
    return mirror


def test_an_optional_model_is_fetched_only_when_asked_for(maker):
    store.ensure_models()
    assert (store.missing_models(), store.missing_models(optional_too=True)) == ([], ["better"])
    assert store.fetch_models() == []
    assert store.is_installed("better") and "better" not in store.model_hashes()


@pytest.mark.parametrize(
    ("fault", "message"), [("cut", "SHA-256|downloaded"), ("corrupt", "SHA-256"), ("unreachable", "models import")]
)
def test_an_optional_model_that_cannot_be_had_stops_nothing(maker, fault, message):
    maker.fault = fault
    [cause] = store.fetch_models()
    assert re.search(message, cause)
    assert store.missing_models(optional_too=True) == ["better"]
    assert len([path for path in store.cache_folder().rglob("*") if path.is_file()]) == 1
