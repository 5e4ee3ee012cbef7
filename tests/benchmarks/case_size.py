"""Times a case of 20 and of 200 compared probes: python tests/benchmarks/case_size.py"""

import tempfile
import time
from pathlib import Path

from lineament.case.case import Case
from lineament.case.computing import compare_files
from lineament.case.integrity import check_case
from lineament.report.export import draft_pdf
from lineament.report.laboratory import Laboratory
from lineament.simulation.sample import write_sample_images


def grow(path, probe, first, probes):
    """Repeats the first result for each new probe, since only storing and reporting are timed."""
    with Case.open(path) as case:
        stored = {"validation": case.validation_of(first), "calibration": None, "models": first.models}
        for _ in range(probes - len(case.exhibits("probe"))):
            label = case.add_exhibit(probe, "probe").label
            case.choose_face(label, case.chosen_face("P1").face)
            faces = first.reference_face_entries, case.face_entries(label)
            case.add_comparison(first.result, *faces, first.head_entries, **stored)


def opened(path):
    with Case.open(path) as case:
        return case.exhibits(), case.comparisons()


def reported(path):
    with Case.open(path) as case:
        return draft_pdf(case, Laboratory())


with tempfile.TemporaryDirectory() as folder:
    path, (mugshot, probe) = Path(folder) / "case.lineament", write_sample_images(Path(folder))
    first = compare_files(path, mugshot, probe)
    reported(path)
    for probes in 20, 200:
        grow(path, probe, first, probes)
        for name, step in ("open", opened), ("verify", check_case), ("report", reported):
            start = time.process_time()
            step(path)
            print(f"{probes:>4} comparisons  {name:<7}{time.process_time() - start:6.2f} s of CPU")
