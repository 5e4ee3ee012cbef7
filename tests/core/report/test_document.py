import re
import sqlite3
import unicodedata
from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest

from lineament.base.laboratory import Laboratory, load_laboratory, save_laboratory
from lineament.case.case import Case
from lineament.case.contents import Details
from lineament.case.worksheet import Findings, Mark, Observation
from lineament.casework.examining import record_findings
from lineament.casework.sightings import note_scores_seen
from lineament.errors import LineamentError
from lineament.recognition.result import verbal_strength
from lineament.report.export import draft_pdf, export_report
from lineament.report.fonts import REGULAR, printable, runs
from lineament.report.results import attached_json
from lineament.report.text import BODY, break_lines
from lineament.report.wording import NO_OPINION
from lineament.validation.summarise import summarise_likelihood

NAMES = ["Zoë Ødegård-Łącka", "Ζωή Παπαδοπούλου", "Пётр Жуков", "王小明", "<b>Eve</b> &amp; <img src='x'/>"]


def pages_of(pdf):
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def test_a_draft_without_findings(case, tmp_path, tool):
    export_report(case, tmp_path / "draft.pdf")
    pdf = (tmp_path / "draft.pdf").read_bytes()
    pages = pages_of(pdf)
    for number, page in enumerate(pages, 1):
        assert "DRAFT" in page and f"Page {number} of {len(pages)}" in page
    for words in (NO_OPINION, "Likelihood ratio: 20", "not validated on real CCTV", "Main limits", "9.0% of pairs"):
        assert words in pages[0]
    text = " ".join(pages)
    for words in (
        "ROC curve",
        "DET curve",
        "Tippett plot",
        "SYNTHETIC",
        "simulated cameras",
        case.exhibits.get("P1").sha256,
    ):
        assert words in text
    assert "match" not in text.lower() and "moderate support" not in text.lower()
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        assert sum(bookmark.level == 0 for bookmark in document.get_toc()) == 13
        assert document.count_attachments() == 1
    results = attached_json(pdf)
    assert results["comparisons"][0]["result"] == case.comparisons()[0].result.to_dict()
    assert results["chain_head"]["hash"] == case.log.entry(11).hash
    fonts = tool("pdffonts", tmp_path / "draft.pdf").splitlines()[2:]
    assert fonts and all(re.search(r"yes +yes +yes", font) for font in fonts)


def test_the_opinion_its_history_and_a_disagreement_are_reported(case):
    seen = {"Nose": Observation("similar", "Broad tip", (Mark("P1", (-5, 20, 40, 60)),))}
    record_findings(case, Findings("R1", "P1", observations=seen, level=0))
    note_scores_seen(case, "C1")
    record_findings(case, Findings("R1", "P1", observations=seen, level=2))
    record_findings(
        case, Findings("R1", "P1", "Ben", "verifier", observations={"Nose": Observation("different")}, level=-1)
    )
    first, *rest = pages_of(draft_pdf(case))
    assert "Moderate support for the same person" in first and NO_OPINION not in first
    assert "disagrees (weak support for different people)" in first
    for words in (
        "the conclusion then was: inconclusive",
        "was: inconclusive",
        "Nose: the first examiner has",
        "Broad tip",
    ):
        assert words in " ".join(rest)


@pytest.mark.parametrize(
    ("log10_lr", "words"),
    [
        (-1.0, "about 10 times more probable if the probe shows someone else"),
        (2.0, "about 100 times more probable if the probe shows the person"),
        (0.001, "about as probable"),
        (None, "too small"),
    ],
)
def test_an_lr_is_read_the_right_way_round(case, made_up, log10_lr, words):
    made_up.compare(case, log10_lr=log10_lr)
    assert words in " ".join(pages_of(draft_pdf(case))).split("C2: R1 with P1")[1]


def test_words_come_with_their_scale(case, made_up):
    made_up.compare(case, caveat=None, verbal_strength=verbal_strength(1.3))
    text = " ".join(pages_of(draft_pdf(case)))
    assert "The score gives moderate support" in text and "extremely strong" in text


def test_twenty_comparisons_are_all_there(case, made_up):
    for number in range(2, 21):
        made_up.compare(case, probe=made_up.exhibit(case, "probe").label, log10_lr=number / 10 - 1.2)
    first, *rest = pages_of(draft_pdf(case))
    assert "20 comparisons, with likelihood ratios from 1/10 to 20" in first and "Main limits" in first
    assert all(f"C{number}: R1 with P{number}" in " ".join(rest) for number in range(1, 21))


def test_names_and_markup_print_as_typed(case):
    case.set_details(Details(examiner=NAMES[3], qualifications="\n".join(NAMES), notes="محمد علي \U0001f600 \udce9\0"))
    text = " ".join(pages_of(draft_pdf(case, Laboratory(name=NAMES[4]))))
    assert all(name in text for name in NAMES)
    assert set("محمد علي") <= set(unicodedata.normalize("NFKC", text))
    assert all(code in text for code in ("[U+1F600]", "[U+DCE9]", "[U+0000]"))


def test_arabic_is_joined_and_runs_from_the_right():
    assert runs(printable("محمد"), REGULAR, True) == [("NotoSansArabic-Regular", "\ufeaa\ufee4\ufea4\ufee3")]
    first, *_, last = break_lines("بيت " + "محمد " * 60 + "علي", BODY, 200)
    assert first.text.startswith(printable("بيت")) and last.text.endswith(printable("علي"))


def test_very_long_text_flows_over_pages_and_none_is_lost(case, made_up):
    def long(mark):
        return " ".join(f"{mark}{number}" for number in range(1500))

    case.set_details(Details(question=long("qq"), notes=long("nn") + "x" * 500, title=long("tt")))
    made_up.exhibit(case, "probe", source=long("ss"))
    case.exhibits.withdraw("P2", long("ww"))
    record_findings(
        case, Findings("R1", "P1", observations={"Skin": Observation("similar", long("kk"))}, reasons=long("rr"))
    )
    pages = pages_of(draft_pdf(case, Laboratory(declarations=long("dd"))))
    words = set(" ".join(pages).split())
    assert "Main limits" in pages[0]
    for mark in ("qq", "nn", "tt", "ss", "ww", "kk", "rr", "dd"):
        assert set(long(mark).split()[:-1]) <= words, mark


def test_a_simulated_capture_says_so_on_page_one(case, made_up):
    case.faces.choose(case.exhibits.add_capture(made_up.capture()).label, made_up.face())
    made_up.compare(case, "R2", log10_lr=None, scores=case.comparisons()[0].result.scores | {"capture": 0.777})
    first, *rest = pages_of(draft_pdf(case))
    assert "R2. Simulated: the virtual rig" in first
    assert all(words in " ".join(rest) for words in ("B18", "90% of the face", "Fused depth capture 0.777"))


def test_an_empty_case_has_a_preview(made_up):
    with Case.create(made_up.folder / "empty.lineament") as empty:
        assert "No automatic comparison was run" in pages_of(draft_pdf(empty))[0]


def test_the_laboratory_s_settings_are_used(case, made_up):
    laboratory = Laboratory(
        "Northshire Imaging", "1 Mill Lane", str(made_up.image("logo.png")), "Letter", "I so swear."
    )
    save_laboratory(laboratory)
    assert load_laboratory() == laboratory
    pdf = draft_pdf(case)
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        assert document.get_page_size(0) == (612, 792)
    assert all("Northshire Imaging" in page for page in pages_of(pdf))
    assert "I so swear." in " ".join(pages_of(pdf))
    with pytest.raises(LineamentError, match=r"gone\.png: no such file"):
        draft_pdf(case, replace(laboratory, logo=str(made_up.folder / "gone.png")))


def test_an_altered_case_gets_no_report(case, tmp_path):
    with closing(sqlite3.connect(case.path)) as database, database:
        database.execute("DELETE FROM records WHERE entry = 11")
    with pytest.raises(LineamentError, match="altered, so no report is made"):
        export_report(case, tmp_path / "report.pdf")


def test_a_validation_with_no_errors_can_be_drawn(case, made_up, monkeypatch):
    flawless = summarise_likelihood(np.array([-2.0, 2.0]), np.array([False, True]))
    validation = made_up.validation()
    validation = replace(validation, conditions=(replace(validation.conditions[0], likelihood=flawless),))
    monkeypatch.setattr(made_up, "validation", lambda: validation)
    made_up.compare(case)
    assert " ".join(pages_of(draft_pdf(case))).count("Calibration plot") == 2


def test_a_withdrawn_probe_heads_nothing(case, made_up):
    record_findings(case, Findings("R1", "P1", level=3))
    case.exhibits.withdraw("P1", "Wrong camera")
    first, *rest = pages_of(draft_pdf(case))
    assert NO_OPINION in first and "Set aside, since an exhibit was withdrawn: C1" in first
    assert not any(words in first for words in ("Likelihood ratio: 20", "Strong support", "Probe P1"))
    assert " ".join(rest).count("kept for the record only") == 2
    made_up.compare(case, probe=made_up.exhibit(case, "probe").label, log10_lr=-1.0)
    assert "Likelihood ratio: 1/10" in pages_of(draft_pdf(case))[0]


def test_a_report_names_no_folder(case, tmp_path):
    case.log.add("head exported", f"Landmark fit, to {tmp_path / 'head.glb'}", "R1")  # as 0.2.0 wrote it
    export_report(case, tmp_path / "first.pdf")
    pdf = draft_pdf(case)
    assert str(tmp_path) in case.exhibits.get("R1").source
    assert tmp_path.name not in "".join(pages_of(pdf)).replace(" ", "") + str(attached_json(pdf))


def test_a_direction_control_in_a_name_is_shown_and_reverses_nothing(case, made_up):
    exhibit = made_up.exhibit(case, "probe", "a\u202egnp.png")
    assert case.log.entries[-2].summary == f"a[U+202E]gnp.png, SHA-256 {exhibit.sha256}"
    assert "a[U+202E]gnp.png" in " ".join(pages_of(draft_pdf(case)))
