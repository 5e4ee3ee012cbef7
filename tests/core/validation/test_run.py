import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
import timm
from PIL import Image
from safetensors.torch import save_file

import lineament
from lineament.base.pose import Pose
from lineament.errors import LineamentError
from lineament.progress import SILENT
from lineament.recognition.loading import load_recogniser
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person
from lineament.training.calibration import calibrate
from lineament.training.learners import train_siamese_systems
from lineament.training.options import TrainingOptions
from lineament.training.paper_tables import paper_tables
from lineament.training.validating import validate_under
from lineament.validation import passes
from lineament.validation.run import validate

PEOPLE = ("1", "2", "3", "4", "5", "6")


def copy_people(source, folder, people, pattern):
    for part, names in (("mugshot_frontal_original_all", "frontal"), ("surveillance_cameras_all", pattern)):
        (folder / part).mkdir(parents=True)
        for person in people:
            for path in (source / part).glob(f"{person}_{names}.jpg"):
                shutil.copyfile(path, folder / part / path.name)
    return folder


@pytest.fixture(scope="module")
def dataset(known_people, tmp_path_factory):
    folder = copy_people(known_people, tmp_path_factory.mktemp("six") / "six", PEOPLE, "cam1_[23]")
    Image.new("RGB", (80, 80), "grey").save(folder / "surveillance_cameras_all" / "1_cam3_2.jpg")
    return folder


@pytest.fixture(scope="module")
def out(dataset):
    validate(dataset, dataset.parent / "out")
    return dataset.parent / "out"


def rows_of(out):
    return {
        (row["reference"], row["probe"]): row for row in csv.DictReader((out / "scores.csv").read_text().splitlines())
    }


def test_validate_equals_compare(dataset, out):
    for probe, mated in (("1_cam1_2.jpg", "1"), ("2_cam1_3.jpg", "0")):
        row = rows_of(out)["1_frontal.jpg", probe]
        result = lineament.compare(next(dataset.glob("*/1_frontal.jpg")), next(dataset.glob(f"*/{probe}")))
        assert row["mated"] == mated
        assert {name: float(row[name]) for name in result.scores} == pytest.approx(result.scores, abs=1e-6)
        assert float(row["log10_lr"]) == pytest.approx(result.log10_lr, abs=1e-4)


def test_a_second_run_needs_no_pass_and_a_missed_face_counts(dataset, out, monkeypatch):
    monkeypatch.setattr(passes, "portrait_of", None)
    mid = next(condition for condition in validate(dataset, out).conditions if condition.name == "mid")
    assert mid.failed_probes == 1
    assert mid.systems["fused"].metrics["eer"].value >= 1 / 7 - 1e-6
    assert len(rows_of(out)) == 6 * 13 and rows_of(out / "earlier-1") == rows_of(out)
    assert rows_of(out)["1_frontal.jpg", "1_cam3_2.jpg"]["fused"] == ""


def test_a_list_s_further_photographs_count_as_they_do_in_compare(dataset, tmp_path):
    Image.fromarray(photograph_person(invent_person(1), Pose(85), 400)).save(side := tmp_path / "side.png")
    images = [[next(dataset.glob(f"*/{person}_{name}.jpg")) for name in ("frontal", "cam1_3")] for person in "12"]
    rows = ["path,subject,role", f"{side},1,Further"]
    for person, (mugshot, probe) in zip(("001", "002"), images, strict=True):
        rows += [f"{mugshot},{person},reference", f"{probe},{person},probe"]
    (tmp_path / "list.csv").write_text("\n".join(rows))
    validate(tmp_path / "list.csv", tmp_path)
    result = lineament.compare(*images[0], also=[side])
    assert len(rows_of(tmp_path)) == 4
    fused = float(rows_of(tmp_path)["1_frontal.jpg", "1_cam1_3.jpg"]["fused"])
    assert fused == pytest.approx(result.scores["fused"], abs=1e-6)
    (tmp_path / "list.csv").write_text("\n".join([*rows, f"{shutil.copy(side, tmp_path / 'other.png')},3,further"]))
    with pytest.raises(LineamentError, match="subject 3 has a further photograph, but no reference"):
        validate(tmp_path / "list.csv", tmp_path)


def test_another_fusion_rule_gets_no_lr(dataset, out, tmp_path):
    shutil.copytree(out / "cache", tmp_path / "cache")
    assert validate(dataset, tmp_path, fusion="perceptron").calibration is None
    assert {row["log10_lr"] for row in rows_of(tmp_path).values()} == {""}


def test_the_protocols_keep_people_and_settings_apart(dataset, out, tmp_path):
    shutil.copytree(out / "cache", tmp_path / "cache")
    options = TrainingOptions(by_camera=False)
    summary = validate_under(dataset, tmp_path, protocol="cross-setting", options=options)
    assert (summary.people, summary.calibration) == (2, None)
    assert {row["experiment"] for row in rows_of(tmp_path).values()} == {"mid to near", "near to mid"}
    other = copy_people(dataset, tmp_path / "other", PEOPLE[:2], "cam1_2")
    tables = paper_tables(dataset, other, "builtin", options, tmp_path)
    assert tables.count("mean of 2 experiments") == tables.count("Fusion: Perceptron") == 3


def test_trained_siamese_networks_load_as_a_recogniser(dataset, tmp_path):
    save_file(timm.create_model("mobilenetv3_small_100").state_dict(), tmp_path / "model.safetensors")
    options = TrainingOptions(comparisons=32, epochs=1)
    train_siamese_systems(dataset, tmp_path / "trained", f"mobilenet={tmp_path}", options, SILENT)
    assert len(load_recogniser(tmp_path / "trained").networks) == 5
    two = copy_people(dataset, tmp_path / "two", PEOPLE[:2], "cam1_3")
    assert validate(two, tmp_path, recogniser=str(tmp_path / "trained")).calibration is None
    assert (tmp_path / "summary.json").read_text().count('"recogniser":"trained=trained"') == 1
    assert all(0 < float(row["fused"]) <= 1 for row in rows_of(tmp_path).values())


def test_a_laboratory_calibrates_on_enough_people_only(known_people, dataset, tmp_path):
    with pytest.raises(LineamentError, match="needs 20"):
        calibrate(dataset, tmp_path / "lab.json", name="Lab", real_cameras=True)
    known = Path(shutil.copytree(known_people, tmp_path / "known"))
    calibration = calibrate(known, tmp_path / "lab.json", name="Lab", real_cameras=True)
    assert calibration.validation.simulated is False
    assert calibration.validation.conditions[0].likelihood.cllr < 0.7
    assert calibration.log10_lr_bounds[1] <= np.log10(21 * 20 / 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["known", "lab.json"]
    images = next(known.glob("*/1_frontal.jpg")), next(known.glob("*/1_cam1_2.jpg"))
    assert lineament.compare(*images, calibration=tmp_path / "lab.json").verbal_strength
