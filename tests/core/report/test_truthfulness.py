"""Two examiners take random steps. The report's account of their work is checked against what they really did."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from lineament.base.laboratory import Laboratory
from lineament.case.actions import OTHER_WORKSHEET_SEEN, REFERENCE_SEEN
from lineament.case.case import Case
from lineament.case.worksheet import SCALE, Findings, Observation
from lineament.casework.blinding import Blinding
from lineament.casework.examining import leave_verification, record_findings, start_verification
from lineament.casework.sightings import note_scores_seen, note_sightings
from lineament.report.dossier import Dossier
from lineament.report.sections import findings, summary
from lineament.report.text import Text

PAIR = "R1", "P1"
NAMES = {grade.level: grade.name.lower() for grade in SCALE} | {None: "none"}


def words_in(story):
    if isinstance(story, Text):
        return story.text
    parts = story if isinstance(story, list | tuple) else getattr(story, "_cellvalues", getattr(story, "_content", ()))
    return " ".join(filter(None, map(words_in, parts)))


@dataclass
class Person:
    """What one examiner really saw and did."""

    sheet: Findings
    has_sheet: bool = False
    saw_reference: bool = False
    could_be_swayed: bool = False
    analysed_first: bool | None = None
    blind_level: int | str | None = "no blind version"
    changed_unblinded: bool = False
    concluded_blind: bool = False


class TwoExaminers(RuleBasedStateMachine):
    def __init__(self, start):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.case = Case.open(Path(shutil.copy(start, self.folder.name)))
        self.people = {"examiner": Person(Findings(*PAIR)), "verifier": Person(Findings(*PAIR, "Ben", "verifier"))}
        self.role, self.first_dispute = "examiner", None

    def teardown(self):
        self.case.close()
        self.folder.cleanup()

    @rule()
    def hand_over(self):
        if self.role == "examiner":
            start_verification(self.case, PAIR, "Ben")
        else:
            leave_verification(self.case, PAIR)
            self.people["verifier"].could_be_swayed = True
        self.role = "verifier" if self.role == "examiner" else "examiner"

    @rule()
    def look_at_the_reference(self):
        note_sightings(self.case, [(REFERENCE_SEEN[self.role], "R1")], "", self.role)
        self.people[self.role].saw_reference = True

    @rule()
    def ask_for_the_scores(self):
        me, blinding = self.people[self.role], Blinding(self.case, self.role)
        if blinding.may_uncover or not blinding.covers_scores(self.case.comparisons()[0]):
            assert self.role == "examiner" or me.sheet.level is not None or me.could_be_swayed
            note_scores_seen(self.case, "C1", role=self.role)
            me.could_be_swayed = True

    @precondition(lambda self: not Blinding(self.case, self.role).covers_other_worksheet(PAIR))
    @rule()
    def see_the_other_s_conclusion(self):
        assert all(each.sheet.level is not None for each in self.people.values())
        note_sightings(self.case, [(OTHER_WORKSHEET_SEEN[self.role], "R1/P1")], "", self.role)
        self.people[self.role].could_be_swayed = True

    @rule(fitness=st.sampled_from(["fit", "limited"]))
    def analyse(self, fitness):
        me = self.people[self.role]
        if me.analysed_first is None:
            me.analysed_first = not me.saw_reference
        self.enter(fitness=fitness)

    @rule(outcome=st.sampled_from(["similar", "different"]))
    def compare_the_nose(self, outcome):
        self.enter(observations={"Nose": Observation(outcome)})

    @rule(level=st.sampled_from([None, -2, 1, 2]))
    def conclude(self, level):
        self.enter(level=level)

    @rule(level=st.sampled_from([-2, 2]))
    def conclude_and_hand_over(self, level):
        self.enter(level=level)
        self.hand_over()

    def enter(self, **changes):
        me = self.people[self.role]
        sheet = replace(me.sheet, **changes)
        record_findings(self.case, sheet)
        if me.has_sheet and sheet == me.sheet:
            return
        if sheet.level != me.sheet.level:
            me.concluded_blind = not me.could_be_swayed
        if me.could_be_swayed:
            me.changed_unblinded = True
        else:
            me.blind_level = sheet.level
        me.sheet, me.has_sheet = sheet, True
        levels = [each.sheet.level for each in self.people.values()]
        if None not in levels and levels[0] != levels[1] and not self.first_dispute:
            self.first_dispute = levels

    @invariant()
    def the_report_says_what_happened(self):
        dossier = Dossier(self.case, Laboratory())
        first_page, section = words_in(summary.page_one(dossier)), words_in(findings.findings(dossier))
        examiner, _, verifier = section.partition("R1 with P1: the second examiner")
        verifier, _, verification = verifier.partition("R1 with P1: verification")
        for person, text in zip(self.people.values(), (examiner, verifier), strict=True):
            self.check_worksheet(person, text)
        first, second = self.people.values()
        if self.first_dispute:
            assert "first examiner: {}; second: {}".format(*map(NAMES.get, self.first_dispute)) in verification.lower()
        assert ("Outcome" in verification) == bool(self.first_dispute)
        if first.sheet.level is not None:
            assert ("Reached blind" in first_page) == first.concluded_blind
            assert ("Not reached blind" in first_page) != first.concluded_blind
            always_agreed = first.sheet.level == second.sheet.level and not self.first_dispute
            assert ("Second examiner: agrees." in first_page) == (always_agreed and second.concluded_blind)
            assert ("Second examiner: disagree" in first_page) == bool(self.first_dispute)

    def check_worksheet(self, person, text):
        assert ("Every finding was entered blind" in text) == (person.has_sheet and not person.changed_unblinded)
        assert ("analysed before the reference was shown" in text) == (person.analysed_first is True)
        assert ("shown before the probe was analysed" in text) == (person.analysed_first is False)
        if person.changed_unblinded and person.blind_level in NAMES:
            assert f"the conclusion then was: {NAMES[person.blind_level]}." in text
            assert "Changes since the blind version" in text
        elif person.changed_unblinded:
            assert "No finding is known to have been entered blind" in text


def test_the_report_is_true_to_random_work(case):
    case.close()
    seeded = settings(
        max_examples=25,
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: TwoExaminers(case.path), settings=seeded)


def test_adding_the_same_file_again_does_not_make_anyone_blind(case, made_up):
    note_scores_seen(case, "C1")
    case.exhibits.withdraw("P1", "Start again")
    case.faces.choose(case.exhibits.add(made_up.folder / "frame.png", "probe").label, made_up.face())
    record_findings(case, Findings("R1", "P2", level=2))
    assert "Not reached blind: the scores of C1" in words_in(summary.page_one(Dossier(case, Laboratory())))
