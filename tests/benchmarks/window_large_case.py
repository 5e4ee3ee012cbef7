"""Opens a case of 200 exhibits and 200 comparisons in the window, and each page on it; then one a tenth that size.

    xvfb-run -a -s "-screen 0 1600x1000x24" python tests/benchmarks/window_large_case.py [--explain]

One comparison is computed, and the others are copies of its records.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from journeys.stalls import Stalls
from journeys.user import newcomer

from lineament.case.case import Case
from lineament.casework.files import compare_files
from lineament.simulation.sample import write_sample_images


def make_case(path, people):
    images = write_sample_images(path.parent)
    first = compare_files(path, *images)
    with Case.open(path) as case:
        validation, faces = case.results.validation_of(first), [case.faces.chosen(label).face for label in ("R1", "P1")]
        heads = case.heads.fitted_to(case.faces.entries("R1"))
        for _ in range(people - 1):
            for role, image, face in zip(("reference", "probe"), images, faces, strict=True):
                case.faces.choose(case.exhibits.add(image, role).label, face)
        for number in range(2, 2 * people + 1):
            known, questioned = (
                case.faces.entries(f"{role}{n % people + 1}") for role, n in (("R", number // 2), ("P", number))
            )
            entries = case.heads.entries(known) or {
                method: case.heads.add(head, known, first.models) for method, head in heads.items()
            }
            case.results.add(
                first.result, known, questioned, entries, validation=validation, calibration=None, models=first.models
            )
    return path


def time_case(path):
    with newcomer(path.parent) as user:
        stalls = Stalls("--explain" in sys.argv)

        def step(name, action, *arguments):
            started_s, used_s = time.perf_counter(), time.process_time()
            action(*arguments)
            times_s = time.perf_counter() - started_s, time.process_time() - used_s
            user.pause(100)
            print("  {:<24}{:7.2f} s {:7.2f} s {:6.0f} ms {:6.0f} ms".format(name, *times_s, *stalls.take_longest_ms()))

        step("Open", lambda: (user.bench.open_case(path), user.wait()))
        step("Custody", user.click, user.window.page.tabs.buttons["custody"])
        for title in "Video", "Reconstructions", "Examination":
            step(title, user.go, title)
        step("Judge the probe", user.click, user.window.page.worksheet.fitness.buttons["fit"])
        step("Another pair", user.select, user.window.page.pair.probe, "P3 ")
        step("Scores", user.go, "Scores")
        step("All comparisons", user.click, user.window.page.tabs.buttons["list"])
        step("Audit log", user.go, "Audit log")
        step("Report, covered", user.go, "Report")
        step("Uncover, and preview", user.click, user.window.page.cover.reveal)
        assert user.window.page.preview.isVisible() and not user.window.banner.text


if __name__ == "__main__":
    for people in 100, 10:
        with tempfile.TemporaryDirectory() as scratch:
            case = make_case(Path(scratch) / "Large.lineament", people)
            print(f"{f'{2 * people} exhibits':<26}{'took':>9}{'CPU':>10}{'stall':>10}{'if idle':>10}", flush=True)
            time_case(case)
