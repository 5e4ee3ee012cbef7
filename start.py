"""Sets Lineament up in .venv, beside this file, and then runs it.

python start.py          open the sample case; with no display, run it here and write its report
python start.py test     run the tests; any further words go to pytest
python start.py check    run ruff, mypy and import-linter
python start.py lock     move requirements.lock to the newest libraries; run the tests before committing it
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LEAST_PYTHON = (3, 11)
ON_EVERY_CORE = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"
LOCK_FILE = "requirements.lock"  # the release of every library that the tests have passed with

# What Qt loads on Linux, with Debian's package for each. Fedora and openSUSE install by file name.
XCB = "cursor.0 icccm.4 image.0 keysyms.1 randr.0 render.0 render-util.0 shape.0 shm.0 sync.1 util.1 xfixes.0 xkb.1"
LIBRARIES = {
    **{f"libxcb-{part.replace('.', '.so.')}": f"libxcb-{part.replace('.', '')}" for part in XCB.split()},
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libGLX_mesa.so.0": "libgl1-mesa-dri",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
}
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "xauth": "xauth",
    "pdfsig": "poppler-utils",
    "qpdf": "qpdf",
    "strace": "strace",
    "softhsm2-util": "softhsm2",
}


def main(words: list[str]) -> int:
    task, rest = (words[0], words[1:]) if words and words[0] in ("test", "check", "lock") else ("sample", words)
    if task == "sample" and rest and (rest[0] in ("-h", "--help") or not rest[0].startswith("-")):
        print(__doc__)
        return 0 if rest[0].startswith("-") else 2
    if sys.version_info < LEAST_PYTHON:
        sys.exit(
            f"Lineament needs Python {'.'.join(map(str, LEAST_PYTHON))} or later; this is {sys.version.split()[0]}."
        )
    if task == "lock":
        return refresh_lock(rest)
    reminder = install_system_packages(for_tests=task != "sample")
    try:
        install({"sample": "", "test": "[test]", "check": "[test,lint]"}[task])
        if task == "check":
            checks = ("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",)
            return int(any([run(*check) for check in checks]))  # noqa: C419 - run them all
        require("Fetching the models", "lineament", "models", "fetch")
        if task == "test":
            return run("python", "-m", "pytest", *ON_EVERY_CORE, *rest)
        say(f"Running the sample. From now on, start Lineament with {PROGRAMS / 'lineament'}")
        return run("lineament", "sample", *rest, folder=Path.cwd())
    finally:
        if reminder:
            say(reminder)


def install(extras: str) -> None:
    """Does nothing if the environment was made here from the same pyproject.toml and lock file."""
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / LOCK_FILE).read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted and program("python"):
        return
    activity = "Installing Lineament and its libraries. The first time takes some minutes and up to 8 GB"
    pip_install(activity, "--constraint", LOCK_FILE, "-e", f".{extras}")
    stamp.write_bytes(wanted)


def refresh_lock(libraries: list[str]) -> int:
    """For every system and Python at once. Naming libraries, or releases of them, moves only those."""
    pip_install("Installing uv, which writes the lock file", "uv")
    upgrades = [f"--upgrade-package={library}" for library in libraries] or ["--upgrade"]
    scope = "--universal", "--all-extras", "--python-version", ".".join(map(str, LEAST_PYTHON))
    style = "--quiet", "--no-annotate", "--custom-compile-command", "python start.py lock"
    return run("uv", "pip", "compile", "pyproject.toml", *scope, *style, *upgrades, "--output-file", LOCK_FILE)


def pip_install(activity: str, *words: str) -> None:
    if not (program("python") and program("pip")):
        say(f"Making an environment in {ENVIRONMENT}")
        if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
            sys.exit("The environment could not be made; the lines above say why.")
    require(activity, "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *words)


def install_system_packages(for_tests: bool) -> str | None:
    """Installs what is missing where this user may. Otherwise returns what to tell them."""
    missing = missing_system_packages(for_tests)
    if not missing:
        return None
    commands = install_commands(missing)
    if not commands:
        return f"Lineament needs these from your system's package manager: {', '.join(missing)}"
    prefix = as_administrator()
    if prefix is not None:
        say(f"Installing system packages: {' && '.join(map(shlex.join, commands))}")
        for command in commands:
            status = subprocess.call([*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command])
        if status == 0:
            return None
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    return f"System packages are missing, so the window may not open. An administrator can add them with:\n    {line}"


def missing_system_packages(for_tests: bool) -> dict[str, str]:
    """Debian's package, by the file that is missing."""
    if sys.platform != "linux":
        return {}
    missing = {library: package for library, package in LIBRARIES.items() if not loads(library)}
    if for_tests:
        missing.update(
            {f"/usr/bin/{name}": package for name, package in TEST_PROGRAMS.items() if not shutil.which(name)}
        )
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        missing["ensurepip"] = f"python3.{sys.version_info.minor}-venv"
    return missing


def install_commands(missing: dict[str, str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        packages = sorted(set(missing.values()))
        return [["apt-get", "update", "-qq"], ["apt-get", "install", "-qq", "-y", "--no-install-recommends", *packages]]
    files = [f"{name}()(64bit)" if ".so." in name else name for name in missing]
    return [[manager, "install", "-y", *files] for manager in ("dnf", "zypper") if shutil.which(manager)][:1]


def as_administrator() -> list[str] | None:
    """The words that run a command as root; None if this user may not."""
    import grp

    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo"]
    groups = {group.gr_name for group in grp.getgrall() if group.gr_gid in os.getgroups()}
    return ["sudo"] if sys.stdin.isatty() and groups & {"sudo", "wheel", "admin"} else None


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def program(name: str) -> str | None:
    return shutil.which(name, path=str(PROGRAMS))


def run(name: str, *words: str, folder: Path = ROOT) -> int:
    return subprocess.call([program(name) or str(PROGRAMS / name), *words], cwd=folder)


def require(activity: str, *command: str) -> None:
    say(activity)
    if run(*command):
        sys.exit("That step failed; the lines above say why. Mend the cause and run this again: finished work is kept.")


def say(text: str) -> None:
    print(f"==> {text}", flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
