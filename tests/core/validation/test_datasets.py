import pytest

from lineament.errors import LineamentError
from lineament.training.division import divide
from lineament.validation.datasets import read_dataset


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
        ("path,subject\na.jpg,1", "no line with the headings path, subject, role"),
        ("path,subject,role\na.jpg,1", "line 2: has no role"),
        ("path,subject,role,Subject\na.jpg,1,probe,2", "two columns are called subject"),
        ("path,subject,role,camera\na.jpg,1,probe,hall, west", "line 2: has more cells than headings"),
        ("path,subject,role,x,y,width,height\na.jpg,1,probe,NaN,1,2,3", "Here it is 'NaN'"),
        ("path,subject,role,x,y,width,height\na.jpg,1,probe,1,1,0,3", "above zero"),
        ("path;subject;role;x;y;width;height\na.jpg;1;probe;1,410;1;2;3", "Here it is '1,410'"),
        ("path;subject;role;x;y;width;height\na.jpg;1;probe;1.410;1;2;3", "'1.410' could be 1410 or a fraction"),
        ("path,subject,role\na.jpg,1,gallery", "reference, further or probe"),
        ("path,subject,role\nz.jpg,1,probe", "there is no file"),
        ("path,subject,role\na.jpg,1,probe\na.jpg,1,reference", "more than once"),
        ("path,subject,role,split\na.jpg,1,probe,train\nb.jpg,1,reference,test", "two splits"),
        ("path,subject,role,x\na.jpg,1,probe,3", "four numbers"),
        ("path,subject,role\na.jpg,1,probe\nb.jpg,1,reference", "two people or more"),
        ("path,subject,role\né.jpg,1,probe", "not UTF-8"),
        ("path,subject,role", "found 0 references"),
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


LIST = """path,subject,role,condition,split,x,y,width,height
é.jpg,007,reference,far,test,,,,
sub/b.jpg,007,probe,far,,4.5,8,31,38
c.jpg,Al,probe,far,train,,,,
"""


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "Door cameras, spring\n\n" + text,
        lambda text: "sep=;\r\n" + text.replace(",", ";").replace("4.5", "4,5"),
        lambda text: text.replace(",", "\t").replace("\n", "\r"),
        lambda text: text.replace("é", "e\u0301").replace("sub/b.jpg", "SUB\\B.JPG"),
        lambda text: text.replace("007,probe,far", "7,Probe,FAR").replace("test", "Test"),
        lambda text: text.replace("c.jpg", text.splitlines()[0] + "\nc.jpg"),
    ],
    ids=["title", "decimal comma", "tabs", "another system's paths", "spellings", "two lists joined"],
)
def test_a_list_in_any_ordinary_form_equals_its_twin(tmp_path, change):
    listing = touch(tmp_path, "é.jpg", "sub/b.jpg", "c.jpg") / "images.csv"
    listing.write_bytes(LIST.encode())
    twin = read_dataset(tmp_path)
    assert (twin.probes[0].box_px, twin.splits) == ((4.5, 8, 31, 38), ["test", "train"])
    listing.write_bytes(change(LIST).encode())
    assert read_dataset(tmp_path) == twin


def test_strays_and_letter_case_change_nothing_in_a_folder(tmp_path):
    mugshots, cameras = "Mugshot_Frontal_Original_All", "SURVEILLANCE_CAMERAS_ALL"
    wanted = f"{mugshots}/ab_FRONTAL.JPG", f"{mugshots}/cd_frontal.Png", f"{cameras}/AB_Cam1_1.jpeg"
    strays = "Copy of ab_frontal.jpg", "ab_frontal (1).jpg", "backup/ab_frontal.jpg", "desktop.ini", "notes.txt"
    hidden = "__MACOSX/x_cam1_1.jpg", ".thumbnails/y_cam1_1.jpg", "@eaDir/z_cam1_1.jpg/small.jpg", "w_cam1_1.jpg/x"
    touch(tmp_path, *wanted, *(f"{mugshots}/{name}" for name in strays), *(f"{cameras}/{name}" for name in hidden))
    (tmp_path / "Subjects.CSV").write_text("Subject,Split\nAb,Test\nCD,TEST\n")
    dataset = read_dataset(tmp_path, "test")
    assert [sample.path for sample in dataset.references + dataset.probes] == [tmp_path / name for name in wanted]
    assert dataset.people == ["ab", "cd"]


def test_an_annotation_file_may_have_headings_and_windows_paths(tmp_path):
    touch(tmp_path, "ICBRW_GalleryImages/001_F.jpg", "ICBRW_GalleryImages/002_F.jpg", "icbrw_probeimages/001_01.JPG")
    (tmp_path / "Annotations_ProbeImages.TXT").write_text("Name;X;Y;Width;Height\nProbes\\001_01.jpg;10;20;30;40\n")
    assert read_dataset(tmp_path).probes[0].box_px == (10, 20, 30, 40)
