"""A killed process, a full disk and a read-only folder. Each runs in a process of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lineament.case.case import Case
from lineament.case.integrity import check_case

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")

PRELUDE = """
import os, random, resource, signal, sys, time
from pathlib import Path
from PIL import Image
from lineament.case.case import Case
from lineament.case.contents import Details
from lineament.case.integrity import check_case
from lineament.errors import LineamentError
from lineament.evidence.images import read_photograph

path = Path(sys.argv[1])
image = path.with_name("noise.bmp")

def add_noise(case, side=200):
    Image.frombytes("RGB", (side, side), os.urandom(3 * side * side)).save(image)
    case.exhibits.add(image, "probe")
"""
KILLER = """
def write_for_ever(path, pipe):
    case = Case.open(path) if path.exists() else Case.create(path)
    for step in range(10**6):
        os.write(pipe, f"{case.log.head.entries} {case.log.head.hash}\\n".encode())
        add_noise(case) if step % 2 else case.set_details(Details(notes=os.urandom(3000).hex()))

random.seed(0)
Image.init()
interrupted = 0
for kill in range(200):
    if kill % 20 == 0:
        path = path.with_name(f"{kill}.lineament")
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            write_for_ever(path, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        finished = [pipe.readline()]
        time.sleep(random.uniform(0, 0.03))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        finished += pipe.readlines()
    interrupted += Path(f"{path}-journal").exists()
    if kill % 2:
        assert check_case(path).passed
    with Case.open(path) as case:
        for line in finished:
            assert case.log.entry(int(line.split()[0])).hash == line.split()[1]
    assert check_case(path).passed
print(interrupted)
"""
FULL_DISK = """
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
Image.frombytes("RGB", (600, 600), os.urandom(3 * 600 * 600)).save(image)
with Case.open(path) as case:
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 50_000, resource.RLIM_INFINITY))
    try:
        case.exhibits.add(image, "probe")
    except LineamentError as error:
        print(error)
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    case.exhibits.add(image, "probe")
"""
READ_ONLY = """
if os.getuid() == 0:  # permissions do not bind root
    os.setuid(65534)
for attempt in (lambda: Case.open(path), lambda: Case.create(path.with_name("new.lineament"))):
    try:
        attempt()
    except LineamentError as error:
        print(error)
print(check_case(path).passed)
"""


def output_of(script, path):
    done = subprocess.run([sys.executable, "-c", PRELUDE + script, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_200_kills_lose_no_finished_action(tmp_path):
    [inside_a_transaction] = output_of(KILLER, tmp_path / "case.lineament")
    print(f"{inside_a_transaction} of 200 kills fell inside a transaction")
    assert int(inside_a_transaction) > 0


def test_a_full_disk_is_reported_and_the_action_can_be_repeated(case):
    case.close()
    [message] = output_of(FULL_DISK, case.path)
    assert "full, so the last action was not saved" in message
    assert check_case(case.path).passed
    with Case.open(case.path) as again:
        assert [exhibit.label for exhibit in again.exhibits.all("probe")] == ["P1", "P2"]


def test_a_read_only_folder_is_reported_and_the_case_can_be_verified(case):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(case.path, folder))
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        opening, creating, verified = output_of(READ_ONLY, copy)
        assert copy.read_bytes() == case.path.read_bytes()
    assert "its folder cannot be written to" in opening
    assert "its folder cannot be written to" in creating
    assert verified == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere an unfinished file has a name until the repeat")
def test_after_a_kill_all_agrees_and_repeating_the_command_finishes_it(tmp_path):
    script = Path(__file__).parents[2] / "kills.py"
    done = subprocess.run([sys.executable, script, tmp_path, "20"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1:]) == (0, ["20"]), done.stderr


KILLED_COPY = """
from lineament.case import recordings, storage
recordings.MOST_BYTES_AT_ONCE = 0
storage.Storage.put_part = lambda *values, put=storage.Storage.put_part: put(*values) or os._exit(0)
image.write_bytes(b"footage of a stranger")
Case.open(path).recordings.add(image, None)
"""


def test_the_log_knows_of_a_large_recording_s_copy_and_the_next_opening_removes_it(case):
    case.close()
    output_of(KILLED_COPY, case.path)
    assert check_case(case.path).entries[-1].action == "copy started" and b"a stranger" in case.path.read_bytes()
    for _ in range(2):
        Case.open(case.path).close()
    assert [entry.action for entry in check_case(case.path).entries[-2:]] == ["copy started", "copy abandoned"]
    assert b"a stranger" not in case.path.read_bytes()
