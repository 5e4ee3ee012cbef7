import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from lineament.errors import LineamentError
from lineament.tutor.marking import Marks, by_confidence, judge_confidence
from lineament.tutor.record import Answer, add_answer, read_record, start_afresh

# As the first release wrote it. Never change this: it must open in every later version.
FORMAT_1 = b"""{"format": 1, "answers": [
  {"number": 1, "level": "clear", "same": true, "verdict": "same", "confidence_percent": 95,
   "time": "2027-01-02T10:00:00+00:00"},
  {"number": 2, "level": "poor", "same": false, "verdict": "inconclusive", "confidence_percent": null,
   "time": "2027-01-02T10:01:00+00:00"}], "first_number": 1}"""
UNREADABLE = {
    "empty": (b"", "it is empty"),
    "cut short": (FORMAT_1[:150], "not a valid"),
    "zeros": (bytes(300), "not a valid"),
    "another program's": (b'{"dark": true}', "format"),
    "no answers": (b'{"format": 1}', "answers"),
    "unknown verdict": (FORMAT_1.replace(b"inconclusive", b"maybe"), "maybe"),
    "impossible confidence": (FORMAT_1.replace(b"95", b"950"), "confidence_percent"),
    "later": (b'{"format": 2, "sessions": []}', "a newer Lineament"),
}


def answer(number, same=True, verdict="same", confidence=80):
    return Answer(number, "cctv", same, verdict, confidence, "2027-01-02T10:00:00+00:00")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trainee.json"


@pytest.mark.parametrize("content", [FORMAT_1, b"\xef\xbb\xbf" + FORMAT_1.replace(b"\n", b"\r\n")])
def test_format_1_opens_and_grows(path, content):
    path.write_bytes(content)
    add_answer(path, answer(3))
    record = read_record(path)
    assert [(a.level, a.right, a.confidence_percent) for a in record.answers] == [
        ("clear", True, 95),
        ("poor", False, None),
        ("cctv", True, 80),
    ]
    assert record.next_number == 4


@pytest.mark.parametrize(("content", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_record_is_named_and_never_written_over(path, content, cause):
    path.write_bytes(content)
    for use in read_record, lambda path: add_answer(path, answer(1)):
        with pytest.raises(LineamentError, match=rf"trainee\.json.*{cause}"):
            use(path)
    assert path.read_bytes() == content
    record, kept = start_afresh(path)
    assert kept.read_bytes() == content
    assert read_record(path) == record and not record.answers and record.next_number > 1000


def test_a_new_record_keeps_each_old_one_and_repeats_no_exercise(path):
    kept = []
    for number in 1, 2:
        add_answer(path, answer(number))
        record, old = start_afresh(path)
        kept.append(old)
        assert record.next_number == number + 1
    assert [read_record(old).answers for old in kept] == [(answer(1),), (answer(2),)]


def test_a_failed_write_leaves_the_record_whole(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path.write_bytes(FORMAT_1)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LineamentError, match="No space left"):
        add_answer(path, answer(3))
    assert path.read_bytes() == FORMAT_1


def test_two_windows_lose_no_answer_and_the_first_answer_stands(path):
    with ThreadPoolExecutor(2) as windows:
        list(windows.map(lambda number: add_answer(path, answer(number)), range(1, 13)))
    record = add_answer(path, answer(5, verdict="different"))
    assert sorted(record.answers, key=lambda each: each.number) == [answer(number) for number in range(1, 13)]


def test_marks_leave_out_the_inconclusive_and_count_the_harmful_error():
    answers = [
        answer(1, True, "same", 95),
        answer(2, False, "same", 95),
        answer(3, True, "different", 60),
        answer(4, False, "different", 60),
        answer(5, False, "different", 60),
        answer(6, False, "inconclusive", None),
    ]
    assert Marks.of(answers) == Marks(answered=6, decided=5, right=3, false_same=1, look_alikes=4)
    assert {sure: marks.accuracy for sure, marks in by_confidence(answers).items()} == {60: 2 / 3, 80: None, 95: 0.5}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 300), st.integers(1, 300), st.booleans())
def test_the_interval_is_wilsons(some, others, swap):
    right, decided = others if swap else some, some + others
    expected = binomtest(right, decided).proportion_ci(method="wilson")
    assert Marks(decided, decided, right, 0, 0).interval == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize(
    ("sure", "right", "decided", "judgement"),
    [
        (95, 12, 20, "Too confident"),
        (60, 29, 30, "Too modest"),
        (80, 41, 50, "In line"),
        (95, 3, 3, "Too few to tell"),
        (80, 0, 0, "Too few to tell"),
    ],
)
def test_confidence_is_judged_only_on_enough_answers(sure, right, decided, judgement):
    assert judge_confidence(sure, Marks(decided, decided, right, 0, 0)) == judgement
