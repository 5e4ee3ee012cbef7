import csv

from PIL import Image
from PySide6.QtCore import QPoint

from lineament.recognition.result import SYSTEMS
from lineament.recognition.summary import builtin_validation
from lineament.validation.datasets import read_dataset


def small_dataset(known_people, folder, people):
    known = read_dataset(known_people)
    known = known.only(set(known.people[:people]))
    with (folder / "images.csv").open("w", newline="") as file:
        rows = [(sample.path, sample.subject, "reference") for sample in known.references]
        rows += [(sample.path, sample.subject, "probe") for sample in known.probes]
        csv.writer(file).writerows([("path", "subject", "role"), *rows])
    return folder


def test_the_shipped_result_is_there_on_first_start_and_exports(user, tmp_path):
    page = user.go("Validation")
    assert "simulated" in page.source.text() and "indicative" in page.caveat.text()
    user.select(page.condition, "far")
    user.click(page.tabs.buttons[1])
    far = next(part for part in builtin_validation().conditions if part.name == "far")
    assert page.figures.tables["metrics"].rows[-1][2].startswith(f"{far.systems['fused'].metrics['eer'].value:.1%}")
    assert len(page.figures.tables["groups"].rows) == 14
    assert len(page.figures.tables["correlation"].rows) == len(SYSTEMS)

    user.click(page.export)
    user.pick(tmp_path)
    folder = tmp_path / "lfw-cctv far"
    assert {path.stem for path in folder.glob("*.csv")} == {"metrics", "likelihood", "groups", "correlation"}
    for name in "roc", "det", "tippett", "calibration":
        assert len(Image.open(folder / f"{name}.png").getcolors(10**6)) > 50


def test_a_missing_or_wrong_data_set_is_explained(user, tmp_path):
    page = user.go("Validation")
    user.click(page.run)
    assert "Choose a data set" in user.window.banner.text
    user.type(page.data.path, tmp_path)
    user.click(page.run)
    assert "found 0 references" in user.window.banner.text and page.run.isEnabled()


def test_a_data_set_is_validated(user, known_people, tmp_path):
    page = user.go("Validation")
    user.type(page.data.path, small_dataset(known_people, tmp_path, 3))
    user.click(page.run)
    assert "3 people" in page.source.text()
    [scores] = (tmp_path / "Lineament").glob("*/scores.csv")
    assert str(scores.parent) in user.window.banner.text


def test_a_laboratory_calibrates_and_chooses_that_calibration_for_a_case(examiner, known_people, tmp_path):
    examiner.click(examiner.go("Validation").calibrate)
    examiner.type(examiner.dialog.data.path, small_dataset(known_people, tmp_path, 21))
    examiner.click(examiner.dialog.real, QPoint(8, 15))
    assert not examiner.fill(name="High Street: by day")
    assert "ready" in examiner.window.banner.text

    examiner.menu("Choose the calibration")
    examiner.select(examiner.dialog.choice, "High Street")
    assert not examiner.fill()
    page = examiner.go("Scores")
    examiner.click(page.compare)
    examiner.click(page.cover.reveal)
    first, second = (comparison.result for comparison in examiner.case.comparisons())
    assert first.indicative and (second.calibration, second.indicative) == ("High Street: by day", False)
    assert page.caveat.text == "" and page.strength.text() == (second.verbal_strength or "")
    assert "real cameras" in page.source.text()
