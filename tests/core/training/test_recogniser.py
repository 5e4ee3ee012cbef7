import shutil

from lineament.recognition.recognisers import load_recogniser
from lineament.training.recogniser import train_recogniser


def test_a_few_steps_make_a_recogniser_that_loads_with_other_weights(shared_data, tmp_path):
    people = (folder for folder in sorted((shared_data / "lfw-train").iterdir()) if len(list(folder.iterdir())) == 2)
    for _, folder in zip(range(4), people, strict=False):
        shutil.copytree(folder, tmp_path / "people" / folder.name, copy_function=shutil.copyfile)
        (tmp_path / "people" / folder.name).chmod(0o700)
    train_recogniser(tmp_path / "people", tmp_path / "out", steps=2)
    differing = {
        name for name, _ in load_recogniser(tmp_path / "out").hashes.items() ^ load_recogniser().hashes.items()
    }
    assert differing == {path.name for path in (tmp_path / "out").iterdir()}
    assert len(differing) == 3
