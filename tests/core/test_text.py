import pytest

from lineament.base.text import with_controls_shown, without_folders
from lineament.recognition.recognisers import portable_name


@pytest.mark.parametrize(
    ("stored", "printed"),
    [
        ("/home/ada/Op Heron, 2027/mug shot.jpg", "mug shot.jpg"),
        (r"C:\Users\ada\Desktop\frame.png", "frame.png"),
        (r"\\server\cases\14\frame.png", "frame.png"),
        ("/a/left.mkv, /b/c/right.mkv", "left.mkv, right.mkv"),
        ("Landmark fit, to /home/ada/head.glb", "Landmark fit, to head.glb"),
        ("Exhibit AB/12/3 from the shop's recorder", "Exhibit AB/12/3 from the shop's recorder"),
    ],
)
def test_only_an_absolute_path_loses_its_folders(stored, printed):
    assert without_folders(stored) == printed


def test_a_direction_control_is_shown_and_right_to_left_letters_are_kept():
    assert with_controls_shown("a\u202egpj.png محمد") == "a[U+202E]gpj.png محمد"


@pytest.mark.parametrize(
    ("name", "portable"),
    [
        ("basic", "basic"),
        ("sface=/a/b/nets", "sface=nets"),
        (r"C:\a\basic", "trained=basic"),
        ("/a/b=c", "trained=b=c"),
    ],
)
def test_a_recogniser_is_stored_without_its_path(name, portable):
    assert portable_name(name) == portable_name(portable) == portable
