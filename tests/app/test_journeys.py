import journeys
import pytest


@pytest.mark.parametrize("name", journeys.NAMES)
def test_a_whole_job(name, user, tmp_path):
    journeys.prepare(name, tmp_path)
    assert list(journeys.steps(name, user, tmp_path))
