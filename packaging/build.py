"""Builds the self-contained application for this system, Linux or Windows. Needs micromamba and the network.

It is a Python that can be moved, with the wheels installed and the models beside it. Nothing is frozen, so child
processes, compiled kernels and modules found by name work as in any installation, and any library can be replaced.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
LOCK_FILE = ROOT / "requirements.lock"
WINDOWS = sys.platform == "win32"
PYTHON = "python.exe" if WINDOWS else "bin/python"

# OpenSSL loads its settings from the prefix that it is given, so that must be a place where only root can write.
LINUX_PREFIX = "/opt/lineament/runtime"
# A graphics driver must find the system's C++ library, not ours. The others serve only consoles and compilers.
LINUX_LEFT_OUT = ["libstdcxx", "libgcc", "libgcc-ng", "libgomp", "_openmp_mutex", "ld_impl_linux-64", "readline", "tk"]
# What Qt needs on X11 and desktops often lack. OpenGL, X11 itself and fontconfig belong to the system.
X11_HELPERS = {
    "xcb-util": ["libxcb-util.so.1"],
    "xcb-util-cursor": ["libxcb-cursor.so.0"],
    "xcb-util-image": ["libxcb-image.so.0"],
    "xcb-util-keysyms": ["libxcb-keysyms.so.1"],
    "xcb-util-renderutil": ["libxcb-render-util.so.0"],
    "xcb-util-wm": ["libxcb-icccm.so.4"],
    "libxkbcommon": ["libxkbcommon.so.0", "libxkbcommon-x11.so.0"],
    "libxcb": [f"libxcb-{part}" for part in ("render.so.0", "shape.so.0", "xkb.so.1")],
}
UNUSED = ["torch/include", "torch/test", "PySide6/Qt/qml", "PySide6/qml", "scipy/*/tests", "sklearn/*/tests"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist")
    parser.add_argument(
        "--with",
        dest="wheels",
        action="append",
        default=[],
        metavar="WHEEL",
        help="a further wheel or requirement, such as the CPU build of torch; may be repeated",
    )
    parser.add_argument("--python", default="3.11", metavar="VERSION", help="default: 3.11")
    parser.add_argument("--no-archive", action="store_true", help="stop once the folder is made")
    arguments = parser.parse_args()
    if not shutil.which("micromamba"):
        sys.exit("micromamba is not on the PATH. It fetches the Python that the application carries.")
    folder = arguments.out.resolve() / "Lineament"
    if folder.exists():
        sys.exit(f"{folder}: already exists. Delete it, or choose another --out.")
    build(folder, arguments.python, arguments.wheels)
    print(folder if arguments.no_archive else pack(folder))


def build(folder: Path, python_version: str, wheels: list[str]) -> None:
    runtime, licences = folder / "runtime", folder / "licences"
    make_environment(runtime, f"python={python_version}", "pip")
    if not WINDOWS:
        run("micromamba", "remove", "--quiet", "--yes", "--force", "--prefix", runtime, *LINUX_LEFT_OUT)
    copy_licences(runtime, "*", licences)

    # A signature needs the time zones, which this Python would look for where it was built.
    quietly, locked = ("--quiet", "--no-compile", "--no-warn-script-location"), ("--constraint", LOCK_FILE)
    python(folder, "-m", "pip", "install", *quietly, *locked, ROOT, "tzdata", *wheels)
    libraries = Path(ask(folder, "import sysconfig; print(sysconfig.get_path('purelib'))"))
    prune(runtime, libraries)
    if not WINDOWS:
        add_x11_helpers(libraries / "PySide6" / "Qt" / "lib", licences)
    # The folder may be read-only when it runs, and a copy may lose the files' times. A few files are for other Pythons.
    compiling = "-Wignore", "-m", "compileall", "-qq", "-f", "-j0", "--invalidation-mode=checked-hash", "-s", folder
    python(folder, *compiling, libraries.parent, check=False)

    python(folder, "-m", "lineament_app", "models", "export", folder / "models")
    python(folder, HERE / "icons.py", folder)
    (folder / "versions.txt").write_text(python(folder, "-m", "pip", "list", stdout=subprocess.PIPE), encoding="utf-8")
    shutil.copytree(HERE / ("windows" if WINDOWS else "linux"), folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for file in HERE / "launcher.py", ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "LICENSE":
        shutil.copy(file, folder)


def make_environment(prefix: Path, *packages: str) -> None:
    options = ["--quiet", "--yes", "--always-copy", "--no-pyc", "--override-channels", "--channel", "conda-forge"]
    options += [] if WINDOWS else ["--relocate-prefix", LINUX_PREFIX]
    run("micromamba", "create", *options, "--prefix", prefix, *packages)


def copy_licences(prefix: Path, package: str, licences: Path) -> None:
    """A conda package keeps its licence out of what it installs. A wheel's is installed with it."""
    for record in prefix.glob(f"conda-meta/{package}-[0-9]*.json"):
        texts = Path(json.loads(record.read_bytes())["extracted_package_dir"]) / "info" / "licenses"
        if texts.is_dir():
            shutil.copytree(texts, licences / record.stem)


def prune(runtime: Path, libraries: Path) -> None:
    for unused in [path for pattern in UNUSED for path in libraries.glob(pattern)]:
        shutil.rmtree(unused)
    for program in (runtime / ("Scripts" if WINDOWS else "bin")).iterdir():
        if not program.name.startswith("python"):  # it names the folder that it was built in
            program.unlink()


def add_x11_helpers(qt_libraries: Path, licences: Path) -> None:
    with TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "x11"
        make_environment(prefix, *X11_HELPERS)
        for package, files in X11_HELPERS.items():
            copy_licences(prefix, package, licences)
            for file in files:
                shutil.copy(prefix / "lib" / file, qt_libraries)


def pack(folder: Path) -> Path:
    version = ask(folder, "import lineament; print(lineament.__version__)")
    name = f"Lineament-{version}-{platform.system()}-{platform.machine()}".lower()
    if WINDOWS:
        return Path(shutil.make_archive(str(folder.with_name(name)), "zip", folder.parent, folder.name))
    with tarfile.open(archive := folder.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=3) as tar:
        tar.add(folder, folder.name, filter=owned_by_root)
    return archive


def owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Or else, when root unpacks it, whoever has the builder's user number there could alter the program."""
    member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def ask(folder: Path, code: str) -> str:
    return python(folder, "-c", code, stdout=subprocess.PIPE).strip()


def python(folder: Path, *words: str | Path, check: bool = True, stdout: int | None = None) -> str:
    """Runs the application's own Python, which sees none of the builder's packages."""
    return run(folder / "runtime" / PYTHON, "-I", "-X", "utf8", *words, check=check, stdout=stdout)


def run(*command: str | Path, check: bool = True, stdout: int | None = None) -> str:
    environment = {**os.environ, "PIP_ROOT_USER_ACTION": "ignore"}
    finished = subprocess.run(command, env=environment, stdout=stdout, encoding="utf-8")
    if check and finished.returncode:
        sys.exit(f"This failed; the lines above say why: {' '.join(map(str, command))}")
    return finished.stdout or ""


if __name__ == "__main__":
    main()
