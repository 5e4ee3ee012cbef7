import os

import pytest

from lineament.base import parallel
from lineament.errors import Cancelled, LineamentError
from lineament.progress import SILENT, Progress


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 2)

    def work(item, _):
        if item < 0:
            raise LineamentError("item.jpg: is damaged.")
        return item, os.getpid()

    return lambda items, cost_s, progress=SILENT: list(parallel.each_in_parallel(work, items, cost_s, progress, ""))


def test_much_work_goes_to_other_processes_and_comes_back_in_order(run):
    for cost_s, here in (0.001, True), (10, False):
        items, processes = zip(*run(range(20), cost_s), strict=True)
        assert items == tuple(range(20)) and (os.getpid() in processes) == here


def test_a_worker_s_refusal_and_a_cancel_reach_the_caller(run):
    with pytest.raises(LineamentError, match=r"item\.jpg: is damaged"):
        run([1, -1, 2], 100)
    progress = Progress(lambda *_: progress.cancelled.set())
    with pytest.raises(Cancelled):
        run(range(50), 100, progress)
