import os
import shutil
from pathlib import Path

import pytest

if "PYTEST_XDIST_WORKER" in os.environ:  # each worker has one core, on which further threads would only wait
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the research data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def sample_images(tmp_path_factory):
    """Paths of an invented person's mugshot and CCTV frame."""
    from lineament.simulation.sample import write_sample_images

    return write_sample_images(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def known_people(tmp_path_factory):
    """A data set of 21 invented people in SCface's layout, with a near and a middling probe of each."""
    from made_up_inputs import write_dataset

    return write_dataset(tmp_path_factory.mktemp("known") / "people", people=21, probes=2)


@pytest.fixture(scope="session", autouse=True)
def _models(tmp_path_factory):
    """The tests have their own copy of the models, without Espressif's, so that every computer runs the same ones."""
    from lineament.models import store

    files = [store.model_file(name) for name in store.model_hashes()]
    espressif = store.model_file("recogniser") if store.is_installed("recogniser") else None
    cache = tmp_path_factory.mktemp("cache")
    (cache / "models").mkdir()
    for file in files:
        shutil.copy(file, cache / "models")
    for derived in filter(Path.is_file, store.cache_folder().iterdir()):
        shutil.copy(derived, cache)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINEAMENT_CACHE", str(cache))
        yield espressif or next((Path(__file__).parents[2] / "shared" / "models").glob("*.espdl"), None)


@pytest.fixture
def standard(_models, tmp_path_factory, monkeypatch):
    """Installs the standard recogniser for one test."""
    from lineament.models import store

    if _models is None:
        pytest.skip("needs Espressif's network: installed, or in ../shared/models")
    cache, stick = tmp_path_factory.mktemp("standard"), tmp_path_factory.mktemp("stick")
    shutil.copytree(store.cache_folder(), cache, copy_function=os.link, dirs_exist_ok=True)
    monkeypatch.setenv("LINEAMENT_CACHE", str(cache))
    shutil.copyfile(_models, stick / "network")
    store.import_models(stick)
