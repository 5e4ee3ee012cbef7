"""Kills every writing command at random steps of its writing, checks what is left, and repeats the command.

    python tests/kills.py FOLDER [KILLS]

Each command runs once whole. What it computed is then replayed in forked copies, which do all of its writing afresh.
"""

import io
import os
import random
import shutil
import signal
import sqlite3
import sys
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from functools import wraps
from importlib import import_module
from pathlib import Path

from made_up_inputs import write_dataset, write_views

from lineament.base.files import file_sha256
from lineament.case.case import Case
from lineament.case.codec import blobs_in
from lineament.case.integrity import check_case
from lineament.report.keys import make_self_signed_key
from lineament.simulation.clips import write_recording
from lineament_app.cli import main

REPLAYED = (
    "lineament.casework.files.read_pair",
    "lineament.casework.computing.reconstruct_each",
    "lineament.reconstruction.methods.reconstruct",
    "lineament.casework.comparing.enrol",
    "lineament.casework.comparing.compare_probe",
    "lineament.casework.captures.find_subjects",
    "lineament.rgbd.fusion.fuse.fuse",
    "lineament.rgbd.identification.description.describe",
    "lineament.report.export.compose",
    "lineament.validation.run._scored",
    "lineament.validation.run.summarise",
)
WRITING = (
    "lineament.case.storage._append",
    "lineament.case.storage.Storage.put_part",
    "lineament.case.storage.Storage.append",
    "lineament.case.storage.Storage.close",
    "os.fsync",
    "os.link",
    "pathlib.Path.replace",
    "pathlib.Path.rename",
)
COMMANDS = {  # in order: each starts from what the ones before it left
    "still into a new case": "compare {mugshot} {probe} --case case.lineament",
    "recording into a case": "compare {mugshot} ../clip.mp4 --case case.lineament",
    "draft": "report case.lineament --out draft.pdf",
    "signed report": "report case.lineament --out report.pdf --key ../ada.p12",
    "countersignature": "report report.pdf --countersign --out twice.pdf --key ../ben.p12",
    "log": "verify case.lineament --export-log log.csv",
    "mesh": "reconstruct {mugshot} --method landmark --out head.obj",
    "capture": "fuse ../views --out capture.ply --case case.lineament",
    "enrolment": "gallery enrol Ada ../views --gallery gallery",
    "validation": "validate ../people --out results",
}
state = {"command": "", "steps": 0, "fatal step": None, "results": {}}


def patch(path, wrapper):
    *module, owner, name = path.split(".")
    holder = (
        getattr(import_module(".".join(module)), owner)
        if owner[0].isupper()
        else import_module(".".join([*module, owner]))
    )
    setattr(holder, name, wraps(getattr(holder, name))(wrapper(getattr(holder, name))))


def replayed(function):
    def run(*values, **options):
        key = state["command"], function
        if key not in state["results"]:
            result = function(*values, **options)
            state["results"][key] = list(result) if hasattr(result, "__next__") else result
        return iter(state["results"][key]) if function.__name__ == "reconstruct_each" else state["results"][key]

    return run


def counted(function):
    def step():
        state["steps"] += 1
        if state["steps"] == state["fatal step"]:
            os.kill(os.getpid(), signal.SIGKILL)

    def run(*values, **options):
        step()
        result = function(*values, **options)
        step()
        return result

    return run


def run_in(folder, words):
    os.chdir(folder)
    state["steps"] = 0
    with redirect_stdout(io.StringIO()), redirect_stderr(errors := io.StringIO()):
        status = main(words)
    assert status == 0, f"{words}: {errors.getvalue()}"


def check_agreement(folder):
    assert not list(folder.rglob("*.part"))
    if not (path := folder / "case.lineament").exists():
        return
    checked = check_case(path)
    assert checked.passed, checked.faults
    with closing(sqlite3.connect(path)) as database:
        known = {sha256 for (body,) in database.execute("SELECT body FROM records") for sha256 in blobs_in(body)}
        assert {sha256 for (sha256,) in database.execute("SELECT DISTINCT sha256 FROM blobs")} == known
    reports = {file_sha256(report) for report in folder.glob("*.pdf")}
    assert reports <= {entry.summary[-64:] for entry in checked.entries}
    assert reports >= {entry.summary[-64:] for entry in checked.entries if entry.action == "report written"}


def outcome(folder):
    """What a finished command leaves, apart from a comparison that was asked for twice."""
    names = sorted(
        path.suffix for path in folder.rglob("[!.]*") if not {"cache", "earlier-1", "earlier-2"} & set(path.parts)
    )
    with Case.open(folder / "case.lineament", read_only=True) as case:
        faces = [bool(case.faces.chosen(exhibit.label)) for exhibit in case.exhibits.all()]
        return (
            names,
            faces,
            len({(made.reference, made.probe) for made in case.comparisons()}),
            len(case.log.all("report written")),
        )


def prepare(folder):
    import numpy as np
    from PIL import Image

    people = write_dataset(folder / "people", people=2, probes=1)
    mugshot, probe = next(people.glob("*/1_frontal.jpg")), next(people.glob("*/1_cam*.jpg"))
    frame = np.array(Image.open(probe).resize((176, 176)))
    write_recording(folder / "clip.mp4", (np.roll(frame, shift, axis=1) for shift in range(8)), 8)
    write_views(folder / "views", [0])
    for name in "ada", "ben":
        make_self_signed_key(folder / f"{name}.p12", name, "", "secret")
    os.environ |= {"LINEAMENT_KEY_PASSPHRASE": "secret", "LINEAMENT_CONFIG": str(folder / "config")}
    return {"mugshot": mugshot, "probe": probe}


def kill_commands(folder, kills):
    inputs, rng, killed = prepare(folder), random.Random(0), Counter()
    for path in REPLAYED:
        patch(path, replayed)
    for path in WRITING:
        patch(path, counted)
    before, whole, trial = folder / "before", folder / "whole", folder / "trial"
    before.mkdir()
    for command, line in COMMANDS.items():
        state["command"], words = command, [word.format(**inputs) for word in line.split()]
        run_in(shutil.copytree(before, whole), words)
        run_in(shutil.copytree(before, trial), words)  # which counts the steps of a replay
        steps = state["steps"]
        for fatal in (rng.sample(range(1, steps + 1), steps) * kills)[: kills // len(COMMANDS)]:
            shutil.rmtree(trial)
            shutil.copytree(before, trial)
            if (child := os.fork()) == 0:
                try:
                    state["fatal step"] = fatal
                    run_in(trial, words)
                finally:
                    os._exit(0)
            killed[command] += os.waitpid(child, 0)[1] == signal.SIGKILL
            check_agreement(trial)
            run_in(trial, words)
            check_agreement(trial)
            assert outcome(trial) == outcome(whole), (command, fatal)
        shutil.rmtree(trial)
        shutil.rmtree(before)
        whole.rename(before)
        print(f"{command}: {killed[command]} kills among {steps} steps", flush=True)
    return killed.total()


if __name__ == "__main__":
    print(kill_commands(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 200))
