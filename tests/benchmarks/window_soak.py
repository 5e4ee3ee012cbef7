"""Runs 200 comparisons in one window, and prints its memory, threads and open files as it goes.

    xvfb-run -a -s "-screen 0 1600x1000x24" python tests/benchmarks/window_soak.py [CASES]

Each of 10 cases compares two invented people's mugshots with ten probes, all different. Every result is computed,
stored and looked at on three pages. The renderer's process is counted too.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from PySide6.QtWidgets import QApplication

from lineament.casework.standing import pairs_to_compare

sys.path.insert(0, str(Path(__file__).parents[1]))
from journeys.user import newcomer

from lineament.simulation.cctv import film
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person

PEOPLE, PROBES = 2, 10


def write_images(folder, number):
    rng, mugshots, probes = np.random.default_rng(number), [], []
    for person in range(PEOPLE * number, PEOPLE * (number + 1)):
        pixels = photograph_person(invent_person(person))
        Image.fromarray(pixels).save(path := folder / f"{person}.jpg")
        mugshots.append(path)
        for take in range(PROBES // PEOPLE):
            Image.fromarray(film(pixels, 4.0, 1.0, rng)).save(path := folder / f"{person}-{take}.png")
            probes.append(path)
    return mugshots, probes


def work_case(user, number, mugshots, probes):
    user.menu("New case")
    assert not user.fill(number=number)
    for card, paths in ("reference", mugshots), ("probe", probes):
        user.drop(getattr(user.go("Evidence"), card), *paths)
        assert not user.fill()
    for reference, probe in pairs_to_compare(user.case):
        user.bench.choose(photograph=reference, probe=probe)
        user.go("Reconstructions")
        user.menu("Compare")
        user.click(user.go("Examination").worksheet.fitness.buttons["fit"])
        user.click(user.go("Scores").cover.reveal)
        assert user.window.page.scores.rows and not user.window.banner.text
    return len(user.case.comparisons())


def usage():
    """MB, threads and open files."""
    processes = psutil.Process(), *psutil.Process().children()
    handles = psutil.Process.num_handles if psutil.WINDOWS else psutil.Process.num_fds
    return np.sum([(each.memory_info().rss / 2**20, each.num_threads(), handles(each)) for each in processes], axis=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        images = [write_images(Path(scratch), number) for number in range(int(sys.argv[1]) if sys.argv[1:] else 10)]
        with newcomer(Path(scratch)) as user:
            print("Comparisons      MB  Threads  Files  Widgets  Seconds")
            compared, started_s = 0, time.perf_counter()
            for number, (mugshots, probes) in enumerate(images):
                compared += work_case(user, number, mugshots, probes)
                figures = compared, *usage(), len(QApplication.allWidgets()), time.perf_counter() - started_s
                print("{:11}{:8.0f}{:9.0f}{:7.0f}{:9}{:9.0f}".format(*figures), flush=True)
