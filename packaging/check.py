"""Installs Lineament as a user would, in a new folder outside the checkout, and does the main job with it.

    xvfb-run -a -s "-screen 0 1600x1000x24" python packaging/check.py wheel git offline
    xvfb-run -a -s "-screen 0 1600x1000x24" python packaging/check.py dist/lineament-0.3.0-linux-x86_64.tar.gz

It runs on Linux, and needs xdotool. The offline bundle and the application are installed and run with no network, in
a namespace that `unshare` makes. The git route installs the last commit; the others, the working tree.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
LOCK_FILE = ROOT / "requirements.lock"
NO_NETWORK = ("unshare", "--net", "--map-root-user", "env", f"PIP_CONFIG_FILE={os.devnull}", "PIP_FIND_LINKS=")
PASSPHRASE = "open sesame"
MAKE_INPUTS = f"""
from pathlib import Path
from lineament.report.keys import make_self_signed_key
from lineament.simulation.sample import write_sample_images, write_sample_recording
write_sample_images(Path())
write_sample_recording(Path())
make_self_signed_key(Path("key.p12"), "Ada Byron", "Laboratory", "{PASSPHRASE}")
"""
PATIENCE_S = 120


@dataclass(frozen=True)
class Installation:
    python: Path
    lineament: Path
    offline: bool = False

    def command(self, *words: str | Path) -> list[str | Path]:
        return [*NO_NETWORK * self.offline, *words]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("routes", nargs="+", metavar="ROUTE", help="wheel, git, offline, or the application's archive")
    parser.add_argument("--with", dest="wheels", action="append", default=[], metavar="WHEEL", help="as in build.py")
    parser.add_argument("--journeys", type=Path, metavar="DIR", help="also do tests/journeys, with pictures in DIR")
    arguments = parser.parse_args()
    routes = [route if route in ROUTES else Path(route).resolve(strict=True) for route in arguments.routes]
    wheels = [str(Path(wheel).resolve()) if Path(wheel).exists() else wheel for wheel in arguments.wheels]
    pictures = arguments.journeys and arguments.journeys.resolve()
    for route in routes:
        with TemporaryDirectory(prefix="Zoë's checks ") as scratch:
            os.chdir(scratch)
            os.environ.update(LINEAMENT_CACHE=f"{scratch}/cache", LINEAMENT_CONFIG=f"{scratch}/config")
            installation = ROUTES[route](wheels) if route in ROUTES else from_application(route)
            do_the_main_job(installation)
            open_the_window(installation)
            if pictures:
                script = ROOT / "docs" / "images" / "make_window_pictures.py"
                run(*installation.command(installation.python, "-I", script, "--every-step", pictures))
            os.chdir(ROOT)
        print(f"PASSED: {route}", flush=True)


def from_wheel(wheels: list[str]) -> Installation:
    installation = new_environment("environment")
    run(installation.python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ROOT)
    run(installation.python, "-m", "pip", "install", "--quiet", *Path("dist").iterdir(), *wheels)
    return installation


def from_git(wheels: list[str]) -> Installation:
    installation = new_environment("environment")
    run(installation.python, "-m", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}", *wheels)
    return installation


def from_offline_bundle(wheels: list[str]) -> Installation:
    """The commands of docs/installing.md."""
    online, offline = new_environment("online"), new_environment("offline", offline=True)
    from_bundle = "-m", "pip", "install", "--quiet", "--no-index", "--find-links", "bundle", "lineament"
    run(
        online.python,
        "-m",
        "pip",
        "wheel",
        "--quiet",
        "--constraint",
        LOCK_FILE,
        "--wheel-dir",
        "bundle",
        ROOT,
        *wheels,
    )
    run(online.python, *from_bundle)
    run(online.lineament, "models", "export", "bundle/models")
    for folder in "online", "cache":
        shutil.rmtree(folder)
    run(*offline.command(offline.python, *from_bundle))
    run(*offline.command(offline.lineament, "models", "import", "bundle/models"))
    shutil.rmtree("bundle")
    return offline


def from_application(archive: Path) -> Installation:
    run("tar", "--extract", "--file", archive)
    run(*NO_NETWORK, "Lineament/install", "--prefix=prefix")
    installation = Installation(Path("Lineament/runtime/bin/python"), Path("prefix/bin/lineament"), offline=True)
    require("missing" not in run(*installation.command(installation.lineament, "models")), "the models are in place")
    return installation


ROUTES = {"wheel": from_wheel, "git": from_git, "offline": from_offline_bundle}


def new_environment(name: str, offline: bool = False) -> Installation:
    run(sys.executable, "-m", "venv", name)
    return Installation(Path(name, "bin", "python"), Path(name, "bin", "lineament"), offline)


def do_the_main_job(installation: Installation) -> None:
    def lineament(*words: str) -> str:
        return run(*installation.command(installation.lineament, *words))

    run(*installation.command(installation.python, "-I", "-c", MAKE_INPUTS))
    if not installation.offline:
        shutil.rmtree("cache")  # so that the comparison itself must fetch the models
    images = "invented-mugshot.jpg", "invented-cctv.jpg"
    result = json.loads(lineament("compare", *images, "--case", "case.lineament", "--json"))
    require(result["log10_lr"] > 0, "the sample's evidence points to the same person")
    lineament("compare", images[0], "invented-corridor.mp4", "--face", "1", "--case", "case.lineament")
    os.environ["LINEAMENT_KEY_PASSPHRASE"] = PASSPHRASE
    lineament("report", "case.lineament", "--out", "report.pdf", "--key", "key.p12")
    lineament("verify", "report.pdf")
    lineament("verify", "case.lineament", "--report", "report.pdf", "--recompute")
    lineament("doctor")


def open_the_window(installation: Installation) -> None:
    search = "xdotool", "search", "--onlyvisible", "--name", "^case.lineament - Lineament$"
    deadline = time.monotonic() + PATIENCE_S
    with subprocess.Popen(installation.command(installation.lineament, "case.lineament")) as window:
        try:
            while subprocess.call(search):
                require(window.poll() is None and time.monotonic() < deadline, "the window opens on the case")
                time.sleep(0.5)
            window.terminate()
            require(window.wait(PATIENCE_S) == 0, "the window closes cleanly")
        finally:
            window.kill()


def run(*command: str | Path) -> str:
    print("$", *(str(word).strip().partition("\n")[0] for word in command), flush=True)
    finished = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    print(finished.stdout, end="", flush=True)
    require(finished.returncode == 0, "that command succeeds")
    return finished.stdout


def require(holds: bool, expected: str) -> None:
    if not holds:
        sys.exit(f"FAILED: expected that {expected}.")


if __name__ == "__main__":
    main()
