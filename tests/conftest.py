from pathlib import Path

import pytest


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
