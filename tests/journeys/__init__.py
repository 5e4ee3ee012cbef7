"""Whole jobs in the real window, each written once.

`tests/app/test_journeys.py` runs them as tests, `docs/images/make_window_pictures.py` takes the manual's pictures from
them, and `tests/benchmarks/window.py` times their stalls. A journey is a module of this package with:

- `steps(user, folder)`: a generator that clicks, types and asserts, and yields a `Step` after each part of the job.
- `prepare(folder)`, if it needs files to start from. The benchmark runs it in another process, so heavy imports belong
  inside it.
"""

import pkgutil
from dataclasses import dataclass
from importlib import import_module

NAMES = [module.name for module in pkgutil.iter_modules(__path__) if module.name not in ("checks", "stalls", "user")]


@dataclass(frozen=True)
class Step:
    name: str
    picture: str = ""  # the name in docs/images under which the manual shows the window after this step


def prepare(name, folder):
    if make := getattr(import_module(f"{__name__}.{name}"), "prepare", None):
        make(folder)


def steps(name, user, folder):
    return import_module(f"{__name__}.{name}").steps(user, folder)
