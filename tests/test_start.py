"""The set-up script's decisions. No command is really run."""

import importlib.util
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="system packages are installed only on Linux")


@pytest.fixture
def start(monkeypatch):
    spec = importlib.util.spec_from_file_location("start", Path(__file__).parents[1] / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.commands = []
    monkeypatch.setattr(module.subprocess, "call", lambda command, **_: module.commands.append(command) or 0)
    monkeypatch.setattr(module, "loads", lambda library: library != "libxcb-cursor.so.0")
    return module


@pytest.mark.parametrize(
    ("manager", "line"),
    [
        ("apt-get", "sudo apt-get install -qq -y --no-install-recommends libxcb-cursor0"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "package manager: libxcb-cursor.so.0"),
    ],
)
def test_a_user_who_may_not_install_is_given_the_line(start, monkeypatch, manager, line):
    monkeypatch.setattr(start.shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(start, "as_administrator", lambda: None)
    assert line in start.install_system_packages(for_tests=False)
    assert start.commands == []


def test_an_administrator_gets_only_what_is_missing(start, monkeypatch):
    monkeypatch.setattr(start.shutil, "which", lambda name: name != "Xvfb")
    monkeypatch.setattr(start, "as_administrator", lambda: [])
    assert start.install_system_packages(for_tests=True) is None
    assert start.commands[-1][-3:] == ["--no-install-recommends", "libxcb-cursor0", "xvfb"]


def test_installing_is_repeated_only_when_the_project_changes(start, monkeypatch, tmp_path):
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(start, "program", lambda name: name)
    for project, lock, installs in [("one", "a", 1), ("one", "a", 1), ("two", "a", 2), ("two", "b", 3)]:
        (tmp_path / "pyproject.toml").write_text(project)
        (tmp_path / "requirements.lock").write_text(lock)
        start.install("")
        assert len(start.commands) == installs
    assert " --constraint requirements.lock " in " ".join(start.commands[-1])
