"""A calibration holds only for the code that scored it, so the scores of invented people are pinned.

If this fails after a change to the finder, a reconstruction, the crop or the scoring: raise `SCORING_VERSION`, run
`lineament train shipped-calibration`, and add that version's scores below. Never alter an earlier version's.
"""

import numpy as np
import pytest

from lineament.base.pose import Pose
from lineament.comparison import compare_probe, enrol
from lineament.evidence.photograph import Photograph
from lineament.face.face import Portrait
from lineament.face.finder import central_face
from lineament.recognition.calibration import builtin_calibration
from lineament.recognition.loading import load_recogniser
from lineament.recognition.result import SCORING_VERSION
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person

PROBES = (1, Pose(10, 5), 130), (1, Pose(-70, 30), 170), (2, Pose(35, 15), 80)  # the person, the pose, the size in px
PINNED = {  # by version and system: each probe's baseline score, fused score and information
    2: {
        "basic": [[0.9201, 0.9211, 0.68], [0.7116, 0.7253, 0.41], [0.7436, 0.7527, 0.58]],
        "standard": [[0.9116, 0.9125, 0.78], [0.6766, 0.6954, 0.48], [0.7407, 0.7532, 0.66]],
    },
}


def portrait(person, pose, size_px):
    pixels = photograph_person(invent_person(person), pose, size_px)
    return Portrait(Photograph("", pixels), central_face(pixels))


def figures_of(system):
    photographs = [portrait(1, Pose(), 500), portrait(1, Pose(88), 500)]
    enrolment = enrol(photographs, list(reconstruct_each(photographs)), load_recogniser(system))
    results = [compare_probe(enrolment, portrait(*probe)) for probe in PROBES]
    return np.array([[each.scores["baseline"], each.scores["fused"], each.conditions[1].value] for each in results])


@pytest.mark.parametrize("system", ["basic", "standard"])
def test_scores_move_only_with_the_version(system, request):
    if system == "standard":
        request.getfixturevalue("standard")
    assert builtin_calibration(recogniser=system).scoring_version == SCORING_VERSION
    figures, pinned = figures_of(system), np.array(PINNED[SCORING_VERSION][system])
    assert figures[:, :2] == pytest.approx(pinned[:, :2], abs=0.001)
    assert figures[:, 2] == pytest.approx(pinned[:, 2], abs=0.011)  # it is rounded
