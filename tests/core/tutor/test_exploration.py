from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import lineament
from lineament.progress import SILENT
from lineament.tutor.exploration import STAGES, Exploration
from lineament.tutor.pictures import cctv_frame, photograph, true_head
from lineament.tutor.setups import CUSTODY, Footage, Person
from lineament.tutor.truth import face_error_mm, face_vertices, seen_share


def catch_up(exploration):
    stages = []
    while task := exploration.next_task():
        exploration.accept(task, task.run(SILENT))
        stages.append(task.stage)
    return stages


def test_the_figures_are_those_of_a_case_and_only_what_changed_is_computed_again(tmp_path):
    exploration = Exploration()
    assert catch_up(exploration) == list(STAGES)
    setup, study = exploration.setup, exploration.study
    Image.fromarray(photograph(setup.person, setup.mugshot)).save(mugshot := tmp_path / "mugshot.png")
    Image.fromarray(cctv_frame(setup.person, setup.footage)).save(probe := tmp_path / "probe.png")
    assert exploration.scores[0].scores == pytest.approx(lineament.compare(mugshot, probe).scores, abs=1e-4)
    head = lineament.reconstruct(mugshot, "landmark")
    assert study.errors_mm["landmark"] == pytest.approx(face_error_mm(head.vertices_mm, study.truth.vertices_mm), 1e-3)

    exploration.setup = replace(setup, footage=Footage(eye_distance_px=2))
    assert exploration.is_current("study") and not exploration.is_current("scores")
    assert catch_up(exploration) == ["scores"]
    assert exploration.study is study and exploration.scores == (None, None)


def test_an_overtaken_result_is_dropped():
    exploration = Exploration()
    task = exploration.next_task()
    exploration.setup = replace(exploration.setup, footage=Footage(quality=0.1))
    assert exploration.still_wants(task)
    exploration.setup = replace(exploration.setup, person=Person(chin_height_mm=1))
    exploration.accept(task, "of the earlier chin")
    assert exploration.study is None and not exploration.is_current("study")


def test_a_mugshot_without_a_face_gives_no_figures():
    exploration = Exploration()
    exploration.setup = replace(exploration.setup, mugshot=replace(CUSTODY, turn_deg=180))
    catch_up(exploration)
    assert exploration.is_current("scores") and exploration.study is None and exploration.scores == (None, None)


def test_the_true_error_ignores_place_and_size_and_is_in_mm():
    head = true_head(Person())
    moved_mm = 1.2 * Rotation.from_euler("y", 20, degrees=True).apply(head.vertices_mm) + 5
    assert face_error_mm(moved_mm, head.vertices_mm) < 1e-3
    rough_mm = head.vertices_mm.copy()
    rough_mm[face_vertices(), 2] += np.random.default_rng(0).choice([-1, 1], len(face_vertices()))
    assert face_error_mm(rough_mm, head.vertices_mm) == pytest.approx(1, abs=0.02)


def test_the_seen_share_is_of_area():
    head = true_head(Person())
    one_side = head.seen * (np.arange(len(head.seen)) < len(head.seen) / 2)
    assert (seen_share(head), seen_share(replace(head, seen=one_side))) == pytest.approx((1, 0.5), abs=0.02)
