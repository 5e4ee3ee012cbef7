"""Compare a mugshot with a probe, and print the scores and the likelihood ratio."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lineament.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("mugshot", type=Path, metavar="MUGSHOT", help="the photograph of the known person")
    parser.add_argument("probe", type=Path, metavar="PROBE", help="the questioned image")
    parser.add_argument("--case", type=Path, metavar="FILE", help="record it all in this case, new or existing")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--face", type=int, metavar="N", help="the face in the probe, counting from the left from 1")
    parser.add_argument("--reference-face", type=int, metavar="N", help="the same, in the mugshot")
    parser.add_argument("--calibration", type=Path, metavar="FILE", help="a laboratory's own calibration")


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.recognition.calibration import read_calibration
    from lineament_app.wording import result_text

    options = {
        "face": arguments.face,
        "reference_face": arguments.reference_face,
        "calibration": read_calibration(arguments.calibration) if arguments.calibration else None,
        "progress": progress,
    }
    if arguments.case:
        from lineament.case.computing import compare_files

        result = compare_files(arguments.case, arguments.mugshot, arguments.probe, **options).result
    else:
        from lineament.comparison import compare

        result = compare(arguments.mugshot, arguments.probe, **options)
    progress.report(1, "")
    print(json.dumps(result.to_dict()) if arguments.json else result_text(result))
    return 0
