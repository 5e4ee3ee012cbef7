import csv
import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import lineament
from lineament.base.pose import Pose
from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.case.storage import PART_BYTES
from lineament.casework.files import compare_files
from lineament.casework.footage import add_recording, add_single_frame, add_track, search_recording, video_in
from lineament.casework.inputs import ProbeOptions, read_pair
from lineament.casework.recomputing import recompute_case
from lineament.comparison import compare_probe, enrol
from lineament.errors import Cancelled, LineamentError
from lineament.evidence.images import is_recording
from lineament.progress import SILENT, Progress
from lineament.recognition.calibration import builtin_calibration
from lineament.reconstruction.methods import reconstruct_each
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament.validation.run import validate
from lineament.video.reading import Reading
from lineament.video.video import Video


@pytest.fixture(scope="module")
def files(stage, tmp_path_factory):
    folder = tmp_path_factory.mktemp("video")
    Image.fromarray(photograph_person(invent_person(8), Pose(18, 6), 480)).save(folder / "mugshot.png")
    return folder / "mugshot.png", stage.walk(folder / "walk.mp4")


@pytest.fixture(scope="module")
def enrolled(files):
    known, probe = read_pair(*files, None, ProbeOptions(), SILENT)
    mugshot = known.mugshot
    return enrol([mugshot], list(reconstruct_each([mugshot]))), probe.portraits, mugshot


def query(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_several_frames_give_the_mean_of_their_scores_and_one_ratio(enrolled):
    enrolment, frames, _ = enrolled
    together, each = compare_probe(enrolment, frames), [compare_probe(enrolment, frame) for frame in frames]
    assert len(frames) == 5
    for name, score in together.scores.items():
        assert score == pytest.approx(np.mean([one.scores[name] for one in each]), abs=1e-6)
    assert [condition.value for condition in together.conditions if condition.title == "Probe: length"] == [5]
    assert 0 < together.log10_lr <= together.log10_lr_bounds[1]
    assert together.indicative


def test_repeating_a_frame_adds_no_weight(enrolled, stage, files, tmp_path):
    stranger = read_pair(files[0], stage.walk(tmp_path / "b.mp4", "B"), None, ProbeOptions(frames=1), SILENT)[
        1
    ].portraits
    for frame in enrolled[1][0], stranger[0]:
        twice, five_times = (compare_probe(enrolled[0], [frame] * count).log10_lr for count in (2, 5))
        assert five_times == pytest.approx(twice, abs=1e-4)
    assert abs(twice) < 1  # clear of the bounds, which would hide a product


def test_a_calibration_on_single_pictures_gives_no_ratio_for_several(enrolled):
    enrolment, frames, mugshot = enrolled
    limits = tuple(limit for limit in builtin_calibration().limits if limit.measure != "frames")
    on_stills = replace(builtin_calibration(), limits=limits)
    result = compare_probe(enrolment, frames, on_stills)
    assert result.log10_lr is None
    assert "made on single pictures" in result.withheld
    assert ProbeOptions(calibration=on_stills).most_frames == 1
    assert "the mugshot itself" in compare_probe(enrolment, [*frames[:4], mugshot]).withheld


def test_a_case_gives_what_the_api_does_and_traces_each_frame(files, enrolled, tmp_path):
    result = lineament.compare(*files)
    assert result.scores == compare_probe(enrolled[0], enrolled[1]).scores
    for _ in range(2):
        assert compare_files(tmp_path / "a.lineament", *files).result == result
    video = Video.open(files[1])
    with Case.open(tmp_path / "a.lineament") as case:
        assert [e.label for e in case.exhibits.all()] == ["R1", "V1", "P1", "P1.2", "P1.3", "P1.4", "P1.5"]
        assert case.content("V1") == files[1].read_bytes()
        for exhibit, number in zip(case.exhibits.photographs_of("P1"), result.frames, strict=True):
            frame, origin = video.frame(number), exhibit.origin
            assert (origin.frame, origin.time_s, origin.sha256) == (number, frame.time_s, frame.sha256)
            assert np.array_equal(case.exhibits.photograph(exhibit.label).pixels, frame.stored)
            assert "FFmpeg" in origin.decoder
        assert all(repeat.score_difference < 1e-4 and repeat.reproduces for repeat in recompute_case(case))
        case.exhibits.withdraw("V1", "The wrong camera")
        assert [e.label for e in case.exhibits.all()] == ["R1"]
    assert check_case(case.path).passed


def test_frames_are_chosen_without_regard_to_the_mugshot(files, enrolled, stage, tmp_path):
    Image.fromarray(stage.portraits["B"]).save(tmp_path / "other.png")
    portraits = read_pair(tmp_path / "other.png", files[1], None, ProbeOptions(), SILENT)[1].portraits
    assert [each.photograph.name for each in portraits] == [each.photograph.name for each in enrolled[1]]


def test_several_people_are_listed_and_leave_no_case(files, stage, tmp_path):
    two = stage.record(tmp_path / "two.mp4", [stage.picture(("B", 80), ("A", 250))] * 8)
    with pytest.raises(LineamentError, match=r"two\.mp4: 2 people found"):
        compare_files(tmp_path / "a.lineament", files[0], two)
    assert not (tmp_path / "a.lineament").exists()
    probe = read_pair(files[0], two, None, ProbeOptions(face=2, frames=2), SILENT)[1]
    assert [each.face.landmarks_px[:, 0].mean() for each in probe.portraits] == pytest.approx([250] * 2, abs=3)


@pytest.mark.parametrize("options", [{"frames": 0}, {"frames": 6}, {"pixel_aspect": float("nan")}, {"field": "odd"}])
def test_senseless_options_are_refused(options):
    with pytest.raises(LineamentError):
        ProbeOptions(**options)


def test_the_content_decides_what_is_a_recording(files, stage, tmp_path):
    pictures = [Image.fromarray(stage.picture(("A", x))) for x in (100, 120)]
    pictures[0].save(tmp_path / "still.gif")
    pictures[0].save(tmp_path / "moving.gif", save_all=True, append_images=pictures[1:])
    pictures[0].save(tmp_path / "phone.jpg")
    with (tmp_path / "phone.jpg").open("ab") as file:
        file.write(files[1].read_bytes())
    (tmp_path / "clip.jpg").write_bytes(files[1].read_bytes())
    assert {path.name for path in tmp_path.iterdir() if is_recording(path)} == {"moving.gif", "clip.jpg"}


@pytest.fixture
def large(files, tmp_path):
    """A recording that takes three parts."""
    content = files[1].read_bytes()
    (tmp_path / "large.mp4").write_bytes(
        content + (2 * PART_BYTES).to_bytes(4) + b"free" + os.urandom(2 * PART_BYTES - 8)
    )
    return tmp_path / "large.mp4"


def test_a_cancelled_copy_leaves_nothing_and_a_whole_one_reads_back(large, tmp_path):
    progress = Progress(lambda _, activity: "Copying" in activity and progress.cancelled.set())
    with Case.create(tmp_path / "a.lineament") as case:
        with pytest.raises(Cancelled):
            add_recording(case, large, progress=progress)
        assert (case.exhibits.all(), query(case.path, "SELECT * FROM blobs")) == ([], [])
        assert add_recording(case, large).label == add_recording(case, large).label == "V1"
        with case.recordings.open("V1") as file:
            file.seek(PART_BYTES - 5)
            assert file.read(10) == large.read_bytes()[PART_BYTES - 5 : PART_BYTES + 5]
        assert video_in(case, "V1").frame(7).sha256 == Video.open(large).frame(7).sha256


def test_no_probe_is_taken_from_a_recording_that_was_altered(large, tmp_path):
    with Case.create(tmp_path / "a.lineament") as case:
        add_recording(case, large)
        looks = search_recording(case, "V1").tracks[0].looks[:2]
    query(case.path, "UPDATE blobs SET content = zeroblob(length(content)) WHERE part = 1")
    assert "Exhibit V1 was changed" in check_case(case.path).faults[0]
    with Case.open(case.path) as case:
        for take in lambda: add_track(case, "V1", 1, looks), lambda: add_single_frame(case, "V1", 3, Reading()):
            with pytest.raises(LineamentError, match="recording was changed"):
                take()


def test_a_frame_picked_by_hand_records_how_it_was_read(files, tmp_path):
    with Case.create(tmp_path / "a.lineament") as case:
        add_recording(case, files[1])
        probe = add_single_frame(case, "V1", 3, Reading("lower", 1.5))
        assert case.exhibits.photograph(probe.label).pixels.shape == (160, 540, 3)
        assert replace(probe.origin, sha256="", decoder="") == type(probe.origin)(
            "V1", 3, 0.3, "", "", Reading("lower", 1.5)
        )


def test_a_list_of_clips_is_validated_as_compare_would_score_it(files, enrolled, stage, tmp_path):
    Image.fromarray(stage.portraits["B"]).save(tmp_path / "b.png")
    stage.record(tmp_path / "nobody.mp4", [stage.picture()] * 3)
    rows = [f"{files[0]},A,reference", "b.png,B,reference", f"{files[1]},A,probe", "nobody.mp4,B,probe"]
    (tmp_path / "images.csv").write_text("\n".join(["path,subject,role", *rows]))
    summary = validate(tmp_path, tmp_path / "out")
    assert (summary.calibration, summary.conditions[0].failed_probes) == ("Built-in", 1)
    with (tmp_path / "out" / "scores.csv").open(encoding="utf-8-sig") as file:
        row = next(row for row in csv.DictReader(file) if (row["probe"], row["mated"]) == ("walk.mp4", "1"))
    expected = compare_probe(enrolled[0], enrolled[1])
    assert float(row["fused"]) == pytest.approx(expected.scores["fused"], abs=1e-5)
    assert float(row["log10_lr"]) == pytest.approx(expected.log10_lr, abs=1e-3)
