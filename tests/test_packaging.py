"""What the project declares, and the launcher and menu entry of the built application. No build is run."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from lineament.models import store
from lineament.models.manifest import archives
from lineament.recognition.recognisers import BUILTIN, RECOGNISERS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
NEVER_IMPORTED = {"pip", "ml-dtypes"}  # one is run as a program; the other is named only to limit its version


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}


@pytest.fixture(scope="module")
def imports():
    """For each third-party module in the product, the distributions that may provide it."""
    sources = [path for folder in ("core", "app", "resources") for path in (ROOT / folder).rglob("*.py")]
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    tops = {module.partition(".")[0] for module in modules if not module.startswith("lineament")}
    providers = packages_distributions()
    return {top: names(providers.get(top, [top])) for top in tops - sys.stdlib_module_names}


def test_every_import_is_declared(imports):
    declared = names(PROJECT["dependencies"] + EXTRAS["kinect"] + EXTRAS["siamese"])
    assert [module for module, providers in imports.items() if not providers & declared] == []


def test_every_dependency_is_imported(imports):
    assert names(PROJECT["dependencies"]) - set().union(*imports.values()) == NEVER_IMPORTED


def test_the_lock_file_pins_every_library_within_its_declared_range():
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for declared in map(Requirement, PROJECT["dependencies"] + [each for extra in EXTRAS.values() for each in extra]):
        releases = [next(iter(pin.specifier)).version for pin in pins if names([pin.name]) == names([declared.name])]
        assert releases and all(release in declared.specifier for release in releases), declared


def test_every_dependency_and_model_has_its_licence_listed():
    listed = names(re.findall(r"`(\w[\w-]*)`", (ROOT / "docs" / "licences.md").read_text(encoding="utf-8")))
    wanted = [*PROJECT["dependencies"], *(requirement for extra in EXTRAS.values() for requirement in extra)]
    wanted += [*(archive.requirement.rpartition("/")[2] for archive in archives()), *RECOGNISERS.keys() - {BUILTIN}]
    assert names(wanted) - listed == set()


def test_a_backbone_without_its_extra_says_what_to_install(monkeypatch):
    from lineament import LineamentError
    from lineament.recognition.backbones import Backbone

    monkeypatch.setitem(sys.modules, "timm", None)
    with pytest.raises(LineamentError, match=r'pip install "\.\[siamese\]"'):
        Backbone("mobilenet")


def test_the_launcher_fills_and_mends_the_cache_from_its_own_folder(tmp_path):
    (tmp_path / "models").mkdir()
    for name in store.model_hashes():
        shutil.copy(store.model_file(name), tmp_path / "models")
    command = [sys.executable, "-I", shutil.copy(ROOT / "packaging" / "launcher.py", tmp_path), "models"]
    environment = {**os.environ, "LINEAMENT_CACHE": str(tmp_path / "cache")}
    for _ in "empty", "damaged":
        assert subprocess.check_output(command, env=environment).count(b"ready") == len(store.model_hashes())
        min((tmp_path / "cache" / "models").iterdir()).write_bytes(b"damaged")


def test_the_launcher_keeps_another_python_s_settings_from_its_children(monkeypatch):
    monkeypatch.setattr(os, "environ", {"PYTHONPATH": "/other", "QT_PLUGIN_PATH": "/other", "SSL_CERT_FILE": "/own"})
    runpy.run_path(str(ROOT / "packaging" / "launcher.py"))["set_environment"]()
    assert os.environ == {"PYTHONNOUSERSITE": "1", "SSL_CERT_FILE": "/own"}


def test_a_refused_case_is_explained_when_there_is_no_terminal(qapp, tmp_path, monkeypatch):
    from PySide6.QtWidgets import QMessageBox

    (case := tmp_path / "notes.lineament").write_text("Not a case. " * 20)
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    assert runpy.run_path(str(ROOT / "packaging" / "launcher.py"))["open_from_desktop"]([str(case)]) == 2
    assert shown == [f"{case}: not a Lineament case."]


@pytest.mark.skipif(sys.platform != "linux", reason="a desktop entry is for Linux")
def test_the_menu_entry_is_added_and_removed_in_a_folder_of_any_name(tmp_path):
    folder, prefix = shutil.copytree(ROOT / "packaging" / "linux", tmp_path / "Zoë's app"), tmp_path / 'a $5 "deal"'
    (folder / "lineament.svg").write_text("<svg/>")
    subprocess.run([folder / "install", f"--prefix={prefix}"], check=True)
    entry = prefix / "share" / "applications" / "lineament.desktop"
    assert entry.read_text().splitlines()[-1] == rf'Exec="{tmp_path}/a \\$5 \\"deal\\"/bin/lineament" --from-desktop %f'
    assert (prefix / "bin" / "lineament").resolve() == folder / "lineament"
    subprocess.run([folder / "install", f"--prefix={prefix}", "--remove"], check=True)
    assert not list(prefix.rglob("*lineament*"))
