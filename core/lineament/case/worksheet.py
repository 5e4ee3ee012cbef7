"""The examiner's own comparison, in the order analysis, comparison, evaluation."""

from dataclasses import dataclass, field
from typing import Literal

# FISWG's Facial Image Comparison Feature List, version 2.0
COMPONENTS = (
    "Skin",
    "Face/head outline",
    "Face/head composition",
    "Hair",
    "Forehead",
    "Eyebrows",
    "Eyes",
    "Cheeks",
    "Nose",
    "Ears",
    "Mouth",
    "Chin/jawline",
    "Neck",
    "Facial hair",
    "Facial lines",
    "Scars",
    "Facial marks",
    "Alterations",
    "Other",
)
Box = tuple[float, float, float, float]  # left, top, right, bottom; the centre of the top left pixel is (0, 0)
Outcome = Literal["similar", "different", "not visible"]
Fitness = Literal["fit", "limited", "unfit"]

ExaminerRole = Literal["examiner", "verifier"]  # the verifier is the second examiner
UNADJUSTED = "no adjustment"


@dataclass(frozen=True)
class Grade:
    """One step on the scale of conclusions."""

    level: int  # positive favours one person, negative two
    name: str
    meaning: str


def _support(level: int, strength: str) -> Grade:
    one, two = "the same person", "different people"
    favoured, other = (one, two) if level > 0 else (two, one)
    meaning = (
        f"The findings give {strength} support to the proposition that the images show {favoured} rather than {other}."
    )
    return Grade(level, f"{strength.capitalize()} support for {favoured}", meaning)


SCALE = (
    _support(3, "strong"),
    _support(2, "moderate"),
    _support(1, "weak"),
    Grade(
        0,
        "Inconclusive",
        "The findings do not help to say whether the images show the same person or different people.",
    ),
    _support(-1, "weak"),
    _support(-2, "moderate"),
    _support(-3, "strong"),
)


@dataclass(frozen=True)
class Mark:
    """A region of an exhibit that the examiner pointed out."""

    exhibit: str
    box_px: Box


@dataclass(frozen=True)
class Observation:
    """What the examiner found for one component of the face."""

    outcome: Outcome | None = None  # None: not yet examined
    note: str = ""
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Adjusted:
    """How one examiner set an image for viewing."""

    role: ExaminerRole
    state: str  # all of its settings, in words


@dataclass(frozen=True)
class Shown:
    """What Lineament had shown a worksheet's author, by the log."""

    reference: bool | None = False  # None: an earlier version took it in, and did not log showing it
    scores: tuple[str, ...] = ()  # the labels of comparisons of these files
    other_worksheet: bool = False
    interrupted: bool = False  # the first examiner's side was opened during this verification

    @property
    def is_blind(self) -> bool:
        return not (self.scores or self.other_worksheet or self.interrupted)


@dataclass(frozen=True)
class Findings:
    """One examiner's worksheet for one reference and one probe."""

    reference: str
    probe: str
    examiner: str = ""  # left empty, the case's examiner
    role: ExaminerRole = "examiner"
    fitness: Fitness | None = None  # of the probe for comparison
    analysis: str = ""  # notes on the probe, made before studying the reference
    observations: dict[str, Observation] = field(default_factory=dict)  # by component
    level: int | None = None  # the conclusion; None until one is reached
    reasons: str = ""
    scale: tuple[Grade, ...] = SCALE  # stored, so that a conclusion keeps the wording that it was given in
    resolution: str = ""  # how a disagreement with the other examiner was resolved, or why it stands
    shown: Shown | None = field(default=None, compare=False)  # set as it is recorded; None before format 3

    @property
    def conclusion(self) -> Grade | None:
        return next((grade for grade in self.scale if grade.level == self.level), None)


def disagreements(first: Findings, second: Findings) -> list[str]:
    """Each point that both examiners answered, and answered differently."""

    def answers(findings: Findings) -> dict[str, str | None]:
        outcomes = {name: findings.observations.get(name, Observation()).outcome for name in COMPONENTS}
        conclusion = findings.conclusion.name.lower() if findings.conclusion else None
        return {"The probe": findings.fitness, **outcomes, "Conclusion": conclusion}

    theirs = answers(second)
    return [
        f"{point}: the first examiner has “{answer}”, the second “{theirs[point]}”."
        for point, answer in answers(first).items()
        if answer and theirs[point] not in (None, answer)
    ]
