import pytest

from lineament.errors import LineamentError
from lineament.validation.datasets import read_dataset
from lineament.validation.division import divide


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def test_scface_s_other_layout(tmp_path):
    touch(
        tmp_path,
        "mugshot_frontal_cropped_all/001_frontal.JPG",
        "mugshot_frontal_cropped_all/._001_frontal.JPG",
        "mugshot_frontal_cropped_all/002_frontal.JPG",
        "surveillance_cameras_distance_1/cam_1/001_cam1_1.jpg",
        "surveillance_cameras_distance_3/cam_6/002_cam6_3.jpg",
        "surveillance_cameras_distance_3/Thumbs.db",
    )
    dataset = read_dataset(tmp_path)
    assert [sample.subject for sample in dataset.references] == ["001", "002"]
    assert [(sample.condition, sample.camera) for sample in dataset.probes] == [("far", "1"), ("infrared near", "6")]


def test_quis_campi_s_boxes(tmp_path):
    touch(
        tmp_path, *(f"icbrw_GalleryImages/{n}.jpg" for n in ("001_f", "001_l", "002_f")), "icbrw_ProbeImages/001_01.jpg"
    )
    (tmp_path / "annotations_ProbeImages.txt").write_text("001_01.jpg 10 20 30 40\r\n")
    dataset = read_dataset(tmp_path)
    assert len(dataset.references) == 2
    assert dataset.probes[0].box_px == (10, 20, 30, 40)


def test_pointing04_by_angle(shared_data):
    dataset = read_dataset(shared_data / "pointing04")
    assert len(dataset.references) == 15
    assert {probe.condition for probe in dataset.probes} == {"pan 0°", "pan 30°", "pan 60°", "pan 90°"}


def test_a_list_as_a_spreadsheet_saves_it(tmp_path):
    touch(tmp_path, "a/é.jpg", "b/é.jpg", "c.jpg")
    rows = "Path;Subject;Role\r\na\\é.jpg;001;Reference\r\nb/é.jpg; 001 ;probe\r\nc.jpg;002;probe\r\n;;\r\n"
    (tmp_path / "images.csv").write_bytes(rows.encode("utf-8-sig"))
    (tmp_path / "subjects.csv").write_text("subject,split,gender,ethnicity\n1,test,Female,east_asian\n2,test,,\n")
    dataset = read_dataset(tmp_path, "test")
    assert dataset.people == ["001", "002"]
    assert dataset.subjects["001"].group == "east asian female"
    assert len(set(dataset.file_names.values())) == 3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("path,subject\na.jpg,1", "line 2: has no role"),
        ("path,subject,role\na.jpg,1,gallery", "reference or probe"),
        ("path,subject,role\nz.jpg,1,probe", "there is no file"),
        ("path,subject,role\na.jpg,1,probe\na.jpg,1,reference", "more than once"),
        ("path,subject,role,split\na.jpg,1,probe,train\nb.jpg,1,reference,test", "two splits"),
        ("path,subject,role,x\na.jpg,1,probe,3", "four numbers"),
        ("path,subject,role\na.jpg,1,probe\nb.jpg,1,reference", "two people or more"),
        ("path,subject,role\né.jpg,1,probe", "not UTF-8"),
        ("", "found 0 references"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, rows, cause):
    touch(tmp_path, "a.jpg", "b.jpg").joinpath("list.csv").write_bytes(rows.encode("cp1252"))
    with pytest.raises(LineamentError, match=cause):
        read_dataset(tmp_path / "list.csv")


def test_scface_is_divided_by_person_as_in_the_paper(tmp_path):
    for person in range(130):
        touch(tmp_path, f"mugshot_frontal_original_all/{person}_frontal.jpg")
        touch(tmp_path, *(f"surveillance_cameras_all/{person}_cam{camera}_1.jpg" for camera in (1, 7)))
    parts = vars(divide(read_dataset(tmp_path))).values()
    assert [len(part.people) for part in parts] == [len(part.probes) for part in parts] == [95, 10, 25]
    assert len({name for part in parts for name in part.people}) == 130
    with pytest.raises(LineamentError, match="has no split 'test'"):
        read_dataset(tmp_path, "test")
