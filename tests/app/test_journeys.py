import journeys
import pytest
from journeys.checks import shortcomings


@pytest.mark.parametrize("name", journeys.NAMES)
def test_a_whole_job(name, user, tmp_path):
    journeys.prepare(name, tmp_path)
    for step in journeys.steps(name, user, tmp_path):
        assert not shortcomings(user.window), step.name
