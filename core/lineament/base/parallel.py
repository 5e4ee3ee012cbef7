"""Spreads independent pieces of work over the processor's cores."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed, parallel_config

from lineament.progress import SILENT, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8  # each holds its own models, in about 1 GB
LEAST_WORK_S = 20.0  # a worker takes some seconds to start
IDLE_S = 30  # then it gives its memory back


def each_in_parallel(
    work: Callable[[Item, Progress], Result], items: Sequence[Item], cost_s: float, progress: Progress, activity: str
) -> Iterator[Result]:
    """The results, in order. `cost_s` is an item's rough cost, which decides whether other processes are worth it."""
    workers = min(cpu_count(), MOST_WORKERS, 1 + int(cost_s * len(items) / LEAST_WORK_S))
    if workers == 1:
        yield from (work(item, Progress(cancelled=progress.cancelled)) for item in progress.each(items, activity))
        return
    with parallel_config("loky", inner_max_num_threads=1, idle_worker_timeout=IDLE_S):
        results = Parallel(workers, return_as="generator")(delayed(_silently)(work, item) for item in items)
    try:
        for _ in progress.each(items, activity):
            yield next(results)
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on the work that a cancel leaves undone
            results.close()


def _silently(work: Callable[[Item, Progress], Result], item: Item) -> Result:
    return work(item, SILENT)
