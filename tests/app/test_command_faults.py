"""Every command under Ctrl-C, a full disk, a fault of our own and no network: one clear line, and nothing lost."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from made_up_inputs import write_dataset, write_views

from lineament.base.files import file_sha256
from lineament.base.laboratory import Laboratory, save_laboratory
from lineament.case.case import Case
from lineament.case.integrity import check_case
from lineament.case.worksheet import Findings
from lineament.casework.examining import record_findings
from lineament.casework.sightings import scores_seen
from lineament.evidence.images import read_photograph
from lineament.progress import Progress
from lineament.report.keys import make_self_signed_key
from lineament.simulation.clips import write_recording
from lineament_app import cli

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
EARLIER = b"an earlier result"
JOBS = {  # the words, and the files of an earlier run that it would replace
    "compare": ("compare {mugshot} {probe} --case new.lineament --json", []),
    "video": ("compare {mugshot} {recording} --case new.lineament", []),
    "reconstruct": (
        "reconstruct {mugshot} --out head.obj --replace",
        ["head.obj", "head-texture.png", "head-texture.mtl"],
    ),
    "report": ("report {case} --out report.pdf --key {key}", []),
    "verify": ("verify {case} --recompute --export-log log.csv --replace", ["log.csv"]),
    "validate": ("validate {dataset} --out .", ["scores.csv", "metrics.csv", "summary.json"]),
    "fuse": ("fuse {views} --out fused.ply --replace", ["fused.ply"]),
    "gallery": ("gallery enrol Al {views} --gallery people", []),
}


@pytest.fixture(autouse=True)
def _heeds_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and Lineament leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, sample_images):
    folder = tmp_path_factory.mktemp("inputs")
    make_self_signed_key(folder / "key.p12", "Ada Byrne", "", "secret")
    write_recording(folder / "camera.mp4", [read_photograph(sample_images[1]).pixels] * 4, 8)
    made = {
        "recording": folder / "camera.mp4",
        "dataset": write_dataset(folder / "set", 2, 1),
        "views": write_views(folder / "views", (-30, 30)),
    }
    return {"mugshot": sample_images[0], "probe": sample_images[1], "key": folder / "key.p12", **made}


@pytest.fixture
def words(inputs, compared_case, monkeypatch):
    """Fills in a command's words. It runs in the folder of the case."""
    monkeypatch.chdir(compared_case.parent)
    monkeypatch.setenv("LINEAMENT_KEY_PASSPHRASE", "secret")
    return lambda line: [word.format(**inputs, case=compared_case) for word in line.split()]


def with_earlier_results(job):
    for name in JOBS[job][1]:
        Path(name).write_bytes(EARLIER)
    return JOBS[job][0]


def assert_nothing_lost(job):
    assert all(Path(name).read_bytes() == EARLIER for name in JOBS[job][1])
    assert not [*Path().rglob("*.part"), *Path().rglob("*.enrolment"), *Path().rglob("*.pdf")]
    assert all(check_case(case).passed for case in Path().glob("*.lineament"))


def errors_in(printed):
    return [line for line in printed.err.splitlines() if line[3:4] != "%"]


@pytest.mark.parametrize("job", JOBS)
def test_ctrl_c_at_every_stage_loses_nothing_and_a_repeat_finishes(job, words, monkeypatch, capsys):
    stages = []

    def interrupt_at_each_new_stage(fraction, activity):
        if activity and activity not in stages:
            stages.append(activity)
            signal.raise_signal(signal.SIGTERM if len(stages) % 2 else signal.SIGINT)

    @contextmanager
    def progress(cancelled):
        yield Progress(interrupt_at_each_new_stage, cancelled)

    monkeypatch.setattr(cli, "terminal_progress", progress)
    command, interruptions = words(with_earlier_results(job)), 0
    while status := cli.main(command):
        interruptions += 1
        assert (status, *capsys.readouterr()) == (130, "", "lineament: interrupted.\n"), stages[-1]
        assert_nothing_lost(job)
    assert interruptions == len(stages) > 0
    assert all(Path(name).read_bytes() != EARLIER for name in JOBS[job][1])
    if job == "compare":
        with Case.open(Path("new.lineament")) as resumed, Case.open(Path(words("{case}")[0])) as whole:
            assert len(resumed.exhibits.all()) == 2
            assert [made.result for made in resumed.results.all()] == [whole.results.all()[0].result]


@pytest.mark.parametrize("job", JOBS)
def test_a_full_disk_is_named_and_loses_nothing(job, words, capsys):
    import resource

    command, limits = words(with_earlier_results(job)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000 if job in ("verify", "validate") else 20_000, limits[1]))
    try:
        status = cli.main(command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    printed = capsys.readouterr()
    [error] = errors_in(printed)
    assert (status, printed.out) == (2, "")
    assert re.match(r"lineament: \S+: (cannot be written: File too large|the disk failed or is full)", error)
    assert_nothing_lost(job)


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (ValueError("two\nlines"), 70, r"fault of its own \(ValueError.*, at test_command_faults.py:\d+\)"),
        (MemoryError(), 2, "not enough memory"),
    ],
)
def test_an_unexpected_fault_is_one_line_and_never_a_failed_verification(
    words, monkeypatch, capsys, fault, status, message
):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr("lineament.report.verification.verify_file", fail)
    assert cli.main(words("verify {case}")) == status
    [error] = errors_in(capsys.readouterr())
    assert re.search(message, error)


@pytest.mark.parametrize("swallowed", [True, False])
def test_ctrl_c_counts_even_if_a_library_swallows_or_renames_it(words, monkeypatch, swallowed):
    def library(*_, progress, **__):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            if not swallowed:
                raise ImportError("initialization failed") from None
        progress.report(0.5, "Carrying on")

    monkeypatch.setattr("lineament.report.verification.verify_file", library)
    assert cli.main(words("verify {case}")) == 130


IN_TURN = """
import json, sys
from lineament_app.cli import main
print(json.dumps([main(words) for words in json.loads(sys.argv[1])]))
"""


def run_apart(*arguments, output=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "lineament_app", *arguments]
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=os.environ | environment, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_result_that_cannot_be_printed_is_no_success(compared_case):
    with Path("/dev/full").open("w") as full:
        done = run_apart("verify", compared_case, output=full)
    assert done.returncode == 2 and done.stderr.startswith("lineament: No space left on device. Free some space")


def test_a_name_that_the_terminal_cannot_show_is_escaped(compared_case):
    done = run_apart("verify", compared_case.rename(compared_case.with_stem("王")), PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and "\\u738b.lineament: The case is intact" in done.stdout


def test_the_figures_are_the_same_in_every_run_and_with_any_number_of_threads(words):
    names = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "PYTHONHASHSEED"
    lines = "compare {mugshot} {probe} --json", JOBS["fuse"][0], JOBS["validate"][0]
    command = [sys.executable, "-c", IN_TURN, json.dumps(list(map(words, lines)))]

    def results(count):
        (folder := Path(count)).mkdir()
        printed = subprocess.check_output(command, cwd=folder, env=os.environ | dict.fromkeys(names, count), text=True)
        assert printed.endswith("[0, 0, 0]\n")
        return printed, *(file_sha256(folder / name) for name in ("fused.ply", "scores.csv"))

    assert results("1") == results("4")


def test_no_command_shows_a_score_before_the_conclusion_that_a_laboratory_requires(words, compared_case, capsys):
    save_laboratory(Laboratory(scores_need_conclusion=True))
    assert cli.main(words("report {case} --out report.pdf")) == 2
    assert "R1 with P1" in capsys.readouterr().err and not Path("report.pdf").exists()
    assert cli.main(words("verify {case} --recompute")) == 0
    assert "log10 LR" not in capsys.readouterr().out
    assert cli.main(words("compare {mugshot} {probe} --case new.lineament --json")) == 0
    assert json.loads(capsys.readouterr().out)["scores"] is None
    with Case.open(Path("new.lineament")) as new, Case.open(compared_case) as case:
        assert new.results.all() and not (scores_seen(new, "C1") or scores_seen(case, "C1"))
        record_findings(case, Findings("R1", "P1", "Ada Byrne", "examiner", level=0))
    assert cli.main(words("report {case} --out report.pdf")) == 0


OFFLINE = [
    *(line for line, _ in JOBS.values()),
    "verify {case} --report report.pdf",
    "gallery identify {views} --gallery people",
    "sample --no-window --out sample",
    "models",
    "doctor",
    "train calibration {dataset} --name Few --simulated-cameras --out few.json",
]


def network_attempts(commands):
    """Their statuses, and what they or their children, in Python or not, tried to send. The kernel lets none out."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    calls = "connect,sendto,sendmsg,sendmmsg"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", "trace", f"--trace={calls}", f"--inject={calls}:error=ENETUNREACH"]
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [*strace, sys.executable, "-c", IN_TURN, json.dumps(commands)]
    done = subprocess.run(command, capture_output=True, text=True, env=headless, check=True)
    attempts = [line for line in Path("trace").read_text().splitlines() if "AF_INET" in line]
    return json.loads(done.stdout.splitlines()[-1]), attempts


def test_with_the_models_in_place_no_command_touches_the_network(words):
    assert {line.split()[0] for line in OFFLINE} == set(cli.COMMANDS)
    too_few_to_calibrate = 2
    assert network_attempts(list(map(words, OFFLINE))) == ([0] * (len(OFFLINE) - 1) + [too_few_to_calibrate], [])


def test_a_playlist_given_as_a_recording_is_not_followed(words):
    with socket.create_server(("127.0.0.1", 0)) as server:
        part = f"http://127.0.0.1:{server.getsockname()[1]}/1.ts"
        Path("camera.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n")
        assert network_attempts([words("compare {mugshot} camera.m3u8")]) == ([2], [])


def test_a_timestamp_asks_its_own_server_alone_and_without_a_network_signs_nothing(words):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        statuses, attempts = network_attempts([words(f"{JOBS['report'][0]} --timestamp http://127.0.0.1:{port}/")])
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert statuses == [2] and not Path("report.pdf").exists()
    assert attempts and all(f"htons({port})" in attempt for attempt in attempts)
