"""Compare a mugshot with a probe, and print the scores and the likelihood ratio."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lineament.progress import Progress

if TYPE_CHECKING:
    from lineament.recognition.result import ComparisonResult

PASSED_ON = "also", "recogniser", "face", "reference_face", "frames", "field", "pixel_aspect"
COVERED = "The comparison is in the case. Your laboratory asks you to record a conclusion before its scores are shown."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("mugshot", type=Path, metavar="MUGSHOT", help="the photograph of the known person")
    parser.add_argument("probe", type=Path, metavar="PROBE", help="the questioned image or recording")
    parser.add_argument(
        "--also", type=Path, action="append", default=[], metavar="PHOTO", help="a further photograph of that person"
    )
    parser.add_argument("--case", type=Path, metavar="FILE", help="record it all in this case, new or existing")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--face", type=int, metavar="N", help="the person in the probe, from 1; a refusal lists them")
    parser.add_argument("--reference-face", type=int, metavar="N", help="the same, in the mugshot")
    parser.add_argument("--calibration", type=Path, metavar="FILE", help="a laboratory's own calibration")
    parser.add_argument("--recogniser", metavar="NAME", help="standard or basic (the case's, or the best installed)")
    recording = parser.add_argument_group("where the probe is a recording")
    recording.add_argument("--frames", type=int, metavar="N", help="score at most this many of its best frames (5)")
    recording.add_argument("--field", choices=("upper", "lower", "both"), help="of each frame (upper, if interlaced)")
    recording.add_argument("--pixel-aspect", type=aspect, metavar="W:H", help="in place of the file's: 12:11, or 1.09")


def aspect(text: str) -> float:
    width, _, height = text.partition(":")
    return float(width) / (float(height or 1) or float("nan"))


def run(arguments: Namespace, progress: Progress) -> int:
    from lineament.recognition.calibration import read_calibration
    from lineament_app.wording import result_text

    options = {
        **{name: getattr(arguments, name) for name in PASSED_ON},
        "calibration": read_calibration(arguments.calibration) if arguments.calibration else None,
        "progress": progress,
    }
    if arguments.case:
        result = _in_case(arguments, options)
    else:
        from lineament.casework.files import compare

        result = compare(arguments.mugshot, arguments.probe, **options)
    progress.report(1, "")
    if result is None:
        print(json.dumps({"scores": None, "log10_lr": None, "withheld": COVERED}) if arguments.json else COVERED)
    else:
        print(json.dumps(result.to_dict()) if arguments.json else result_text(result))
    return 0


def _in_case(arguments: Namespace, options: dict[str, Any]) -> "ComparisonResult | None":
    """None where the scores must stay covered."""
    from lineament.base.laboratory import load_laboratory
    from lineament.case.case import Case
    from lineament.casework.files import compare_files
    from lineament.casework.sightings import scores_seen

    strict = load_laboratory().scores_need_conclusion
    made = compare_files(arguments.case, arguments.mugshot, arguments.probe, conclusion_first=strict, **options)
    with Case.open(arguments.case, read_only=True) as case:
        return made.result if scores_seen(case, made.label) else None
