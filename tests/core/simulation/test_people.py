import numpy as np

from lineament.evidence.images import read_photograph
from lineament.face.finder import find_faces, find_subjects
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person


def test_a_seed_is_one_person():
    first, again, other = invent_person(11), invent_person(11), invent_person(12)
    assert (first.texture == again.texture).all()
    assert np.abs(first.vertices_mm - other.vertices_mm).mean() > 1


def test_invented_people_are_seen_as_faces_and_vary_in_tone():
    faces = [find_subjects(photograph_person(invent_person(seed), size_px=300)) for seed in range(8)]
    assert [len(found) for found in faces] == [1] * 8
    assert np.ptp([found[0].quality.brightness for found in faces]) > 0.15


def test_the_sample_needs_no_choice_of_face(sample_images):
    mugshot, probe = (read_photograph(path).pixels for path in sample_images)
    assert len(find_subjects(mugshot)) == len(find_faces(probe)) == 1
