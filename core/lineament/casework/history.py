"""What the log shows of how a worksheet came about, and of how two examiners' conclusions met."""

from bisect import bisect
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import Literal

from lineament.case.actions import IMAGE_ADJUSTED
from lineament.case.audit import Entry
from lineament.case.case import Case
from lineament.case.worksheet import UNADJUSTED, Adjusted, ExaminerRole, Findings, Shown
from lineament.casework.blinding import Pair
from lineament.casework.examining import FOR_VIEWING
from lineament.casework.sightings import shown_with

UNADJUSTED_IN_FORMAT_1 = "brightness +0, contrast +0, colour"


@dataclass(frozen=True)
class Version:
    """A worksheet as it stood at one log entry."""

    entry: Entry
    findings: Findings
    shown: Shown


@dataclass(frozen=True)
class History:
    """Every version of one worksheet, the earliest first. There is at least one."""

    versions: tuple[Version, ...]

    @property
    def blind(self) -> Version | None:
        """The last version from before any score, or the other examiner's work, could have been seen."""
        blind = list(takewhile(lambda version: version.shown.is_blind, self.versions))
        return blind[-1] if blind else None

    @property
    def later(self) -> tuple[Version, ...]:
        """The versions after the blind one."""
        return self.versions[self.versions.index(self.blind) + 1 :] if self.blind else self.versions

    @property
    def analysed(self) -> Version | None:
        """The version in which the probe's fitness was first judged."""
        return next((version for version in self.versions if version.findings.fitness), None)

    @property
    def analysis_changed_after_reference(self) -> bool:
        return any(
            after.shown.reference and before.findings.fitness and _analysis(before) != _analysis(after)
            for before, after in pairwise(self.versions)
        )

    @property
    def conclusions(self) -> list[Version]:
        """The versions in which the conclusion was set or changed."""
        firsts = (next(run) for _, run in groupby(self.versions, lambda version: version.findings.level))
        return [version for version in firsts if version.findings.conclusion]

    @property
    def concluded(self) -> Version | None:
        """The version in which the conclusion that stands was reached."""
        return self.conclusions[-1] if self.versions[-1].findings.conclusion else None


@dataclass(frozen=True)
class Meeting:
    """Both worksheets at a moment when each had a conclusion."""

    entry: Entry
    examiner: Findings
    verifier: Findings

    @property
    def agrees(self) -> bool:
        return self.examiner.level == self.verifier.level


@dataclass(frozen=True)
class Review:
    """How a verification stands. A disagreement stays in it whatever is changed afterwards."""

    first: Meeting | None = None
    dispute: Meeting | None = None  # the first at which the conclusions differed
    now: Meeting | None = None  # None while either has no conclusion

    @property
    def state(self) -> Literal["unverified", "agrees", "disagrees", "resolved", "withdrawn"]:
        if not self.now:
            return "withdrawn" if self.first else "unverified"
        if not self.now.agrees:
            return "disagrees"
        return "resolved" if self.dispute else "agrees"


def history_of(case: Case, pair: Pair, role: ExaminerRole) -> History | None:
    own = ((entry, findings) for entry, findings in case.worksheets.history(pair) if findings.role == role)
    versions = tuple(Version(entry, findings, shown_with(case, entry, findings)) for entry, findings in own)
    return History(versions) if versions else None


def review_of(case: Case, pair: Pair) -> Review:
    latest: dict[str, Findings] = {}
    meetings, now = [], None
    for entry, findings in case.worksheets.history(pair):
        latest[findings.role], now = findings, None
        if len(latest) == 2 and all(each.conclusion for each in latest.values()):
            meetings.append(now := Meeting(entry, latest["examiner"], latest["verifier"]))
    dispute = next((meeting for meeting in meetings if not meeting.agrees), None)
    return Review(meetings[0] if meetings else None, dispute, now)


def adjustments_during(case: Case, history: History, label: str) -> list[str]:
    """How this examiner had set one image whenever they entered something, with repeats left out."""
    role = history.versions[0].findings.role
    # Before format 3 an adjustment had no record, and held for whoever was at the window.
    entries = case.log.all(IMAGE_ADJUSTED, label)
    changes = [
        each for each in entries if not each.record_sha256 or case.log.record(Adjusted, each.number).role == role
    ]
    summaries = (change.summary.removeprefix(FOR_VIEWING) for change in changes)
    states = [UNADJUSTED, *(summary.replace(UNADJUSTED_IN_FORMAT_1, UNADJUSTED) for summary in summaries)]
    numbers = [change.number for change in changes]
    return [state for state, _ in groupby(states[bisect(numbers, each.entry.number)] for each in history.versions)]


def _analysis(version: Version) -> tuple[str | None, str]:
    return version.findings.fitness, version.findings.analysis
