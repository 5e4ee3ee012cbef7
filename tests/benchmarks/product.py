"""Times every feature through the command line, the API and the window, and prints a Markdown table.

    xvfb-run -a -s "-screen 0 1600x1000x24" python tests/benchmarks/product.py [FEATURE...]

docs/speed.md says what is measured.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, nullcontext
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from product_features import FEATURES, PASSPHRASE

WAYS = {"command": "Command", "api": "API, cold / warm", "window": "Window, cold / warm"}


def clock_s(cpu):
    return sum(os.times()[:4]) if cpu else time.monotonic()


def run_twice(name, way, folders, cpu):
    """In this new process: the seconds for the first time and for the second, each on a fresh copy of the input."""
    work, times_s = getattr(FEATURES[name], way), []
    for folder in map(Path, folders):
        started_s = clock_s(cpu)
        if way == "window":
            from journeys.user import newcomer
        with chdir(folder), newcomer(folder) if way == "window" else nullcontext() as user:
            started_s = started_s if name == "start" else clock_s(cpu)
            work(user) if user else work()
            times_s.append(clock_s(cpu) - started_s)
    print(json.dumps(times_s))


def measured(command, folder, cpu, **settings):
    """The child's output, its seconds, and the most memory in MB that it or any one of its own children held."""
    environment = os.environ | {"LINEAMENT_CONFIG": str(folder / "config"), "LINEAMENT_KEY_PASSPHRASE": PASSPHRASE}
    with tempfile.TemporaryFile("w+") as errors:
        started_s = time.monotonic()
        child = subprocess.Popen(command, cwd=folder, env=environment | settings, stdout=subprocess.PIPE, stderr=errors)
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode, took_s = status, time.monotonic() - started_s
        errors.seek(0)
        if status:
            raise ChildProcessError(errors.read()[-2000:])
    return output, usage.ru_utime + usage.ru_stime if cpu else took_s, usage.ru_maxrss / 1000


def cell(name, way, inputs, cpu):
    """Its text and its memory."""
    feature = FEATURES[name]
    if not getattr(feature, way):
        return "", 0
    with tempfile.TemporaryDirectory() as scratch:
        first, second = (shutil.copytree(inputs, Path(scratch) / part) for part in ("first", "second"))
        if way == "command":
            words = [each for word in feature.command.split() for each in _expanded(word, first)]
            uncompiled = {"NUMBA_CACHE_DIR": scratch} if feature.compiles else {}
            _, took_s, memory_mb = measured([sys.executable, "-m", "lineament_app", *words], first, cpu, **uncompiled)
            return f"{took_s:.2f}", memory_mb
        output, _, memory_mb = measured(itself("run", name, way, [str(first), str(second)], cpu), first, cpu)
        return "{:.2f} / {:.2f}".format(*json.loads(output.splitlines()[-1])), memory_mb


def _expanded(word, folder):
    return sorted(folder.glob(word)) if "*" in word else [word]


def itself(*task):
    return [sys.executable, str(Path(__file__).resolve()), "--task", json.dumps(task)]


def prepare(inputs, folder, scale):
    import product_inputs

    getattr(product_inputs, inputs)(Path(folder), scale)


def table(names, ways, scales, store, cpu):
    print(f"| Feature | Size | {' | '.join(WAYS[way] for way in ways)} | Peak MB |\n|{'---|' * (len(ways) + 3)}")
    failures = 0
    for name in names:
        for scale, size in zip((1, 10), FEATURES[name].sizes, strict=False):
            inputs = store / f"{FEATURES[name].inputs}-{scale}"
            if scale not in scales:
                continue
            if not inputs.exists():
                (draft := inputs.with_suffix(".part")).mkdir(parents=True)
                measured(itself("prepare", FEATURES[name].inputs, str(draft), scale), draft, cpu)
                draft.rename(inputs)
            cells = []
            for way in ways:
                try:
                    cells.append(cell(name, way, inputs, cpu))
                except ChildProcessError as error:
                    print(error, file=sys.stderr)
                    cells.append(("failed", 0))
                    failures += 1
            memory = " / ".join(f"{memory_mb:.0f}" for _, memory_mb in cells if memory_mb)
            print(f"| {name} | {size} | {' | '.join(text for text, _ in cells)} | {memory} |", flush=True)
    return failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--way", action="append", choices=WAYS, help="only this way in; may be repeated")
    parser.add_argument("--scale", type=int, choices=(1, 10), help="only the usual size, or only ten times it")
    parser.add_argument("--cpu", action="store_true", help="processor time in place of the clock's, on a busy machine")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the inputs here for the next run")
    parser.add_argument("--task", type=json.loads, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.task:
        sys.exit({"run": run_twice, "prepare": prepare}[arguments.task[0]](*arguments.task[1:]))
    if unknown := set(arguments.names) - set(FEATURES):
        parser.error(f"there is no feature {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        scales, store = [arguments.scale] if arguments.scale else [1, 10], (arguments.inputs or Path(scratch)).resolve()
        sys.exit(bool(table(arguments.names or FEATURES, arguments.way or WAYS, scales, store, arguments.cpu)))
