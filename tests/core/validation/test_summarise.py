import csv
from pathlib import Path

import numpy as np
import pytest

from lineament.recognition.summary import ValidationSummary, builtin_validation
from lineament.validation.datasets import Dataset, Sample, Subject
from lineament.validation.sheet import Sheet, write_scores
from lineament.validation.summarise import summarise_conditions, summarise_groups


def made_up_sheet(people, probes_each, repeats=1):
    references = tuple(Sample(Path(f"={n},.jpg"), f"{n:03}") for n in range(people))
    probes = tuple(Sample(Path(f"nan{n}-{k}.jpg"), f"{n:03}", "far") for n in range(people) for k in range(probes_each))
    subjects = {f"{n:03}": Subject(group="large" if n >= 7 else "small") for n in range(people)}
    mated = np.eye(people).repeat(probes_each, 1)
    scores = (np.random.default_rng(0).normal(size=mated.shape) + 2 * mated).repeat(repeats, 1)
    dataset = Dataset(Path("made-up"), references, tuple(p for p in probes for _ in range(repeats)), subjects)
    return Sheet(dataset, scores[..., None].repeat(6, -1), scores - 1, np.full(scores.shape[1], 11.0))


def test_intervals_follow_the_number_of_people_and_not_of_pairs():
    def width(sheet):
        eer = summarise_conditions(sheet)[0].systems["fused"].metrics["eer"]
        assert eer.low < eer.value < eer.high
        return eer.high - eer.low

    assert width(made_up_sheet(30, 1, repeats=9)) == pytest.approx(width(made_up_sheet(30, 1)), rel=0.15)
    assert width(made_up_sheet(200, 1)) < 0.6 * width(made_up_sheet(30, 1))


def test_the_curve_places_a_score():
    system = summarise_conditions(made_up_sheet(100, 20))[1].systems["fused"]
    assert system.rates_at(1.0) == pytest.approx((0.159, 0.159), abs=0.03)
    assert system.rates_at(-99) == (1, 0)
    assert system.rates_at(99) == (0, 1)


def test_a_small_group_is_not_measured():
    assert {g.name: bool(g.likelihood) for g in summarise_groups(made_up_sheet(15, 1))} == {
        "large": True,
        "small": False,
    }


def test_every_probe_failing_is_all_errors():
    sheet = made_up_sheet(3, 1)
    sheet.scores[:] = sheet.log10_lrs[:] = sheet.eye_distances_px[:] = np.nan
    condition = summarise_conditions(sheet)[0]
    assert (condition.failed_probes, condition.systems["fused"].metrics["eer"].value) == (3, 1)
    assert condition.likelihood.cllr == 1


def test_names_stay_text_and_missing_values_are_empty(tmp_path):
    sheet = made_up_sheet(2, 1)
    sheet.scores[0, 1] = sheet.log10_lrs[0, 1] = np.nan
    with (tmp_path / "scores.csv").open("wb") as file:
        write_scores(sheet, file)
    rows = list(csv.reader((tmp_path / "scores.csv").read_text().splitlines()))
    assert rows[2] == ["'=0,.jpg", "nan1-0.jpg", "0", *[""] * 7]


def test_the_shipped_result_is_lfw_cctv_s_test_people():
    summary = builtin_validation()
    assert (summary.dataset, summary.split, summary.people, summary.simulated) == ("lfw-cctv", "test", 359, True)
    assert [summary.condition_for(px).name for px in (8, 18, 60)] == ["far", "mid", "near"]
    assert ValidationSummary.from_json(summary.to_json(), "") == summary
