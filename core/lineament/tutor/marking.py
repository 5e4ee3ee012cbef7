"""How well a trainee did, and whether their confidence was earned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt

from lineament.tutor.record import Answer

CONFIDENCES = {60: "Unsure", 80: "Fairly sure", 95: "Very sure"}  # by the per cent of such answers that should be right
Z_95 = 1.96


@dataclass(frozen=True)
class Marks:
    """The tally of a trainee's answers."""

    answered: int
    decided: int  # an inconclusive answer is neither right nor wrong
    right: int
    false_same: int  # a look-alike taken for the person: the error that harms someone innocent
    look_alikes: int

    @classmethod
    def of(cls, answers: Iterable[Answer]) -> "Marks":
        given = list(answers)
        return cls(
            answered=len(given),
            decided=sum(answer.verdict != "inconclusive" for answer in given),
            right=sum(answer.right for answer in given),
            false_same=sum(answer.verdict == "same" and not answer.same for answer in given),
            look_alikes=sum(not answer.same for answer in given),
        )

    @property
    def accuracy(self) -> float | None:
        return self.right / self.decided if self.decided else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if not self.decided:
            return 0.0, 1.0
        centre, total = self.right + Z_95**2 / 2, self.decided + Z_95**2
        reach = Z_95 * sqrt(self.right * (self.decided - self.right) / self.decided + Z_95**2 / 4)
        return max(0.0, (centre - reach) / total), min(1.0, (centre + reach) / total)


def by_confidence(answers: Sequence[Answer]) -> dict[int, Marks]:
    return {stated: Marks.of(a for a in answers if a.confidence_percent == stated) for stated in CONFIDENCES}


def judge_confidence(stated_percent: int, marks: Marks) -> str:
    low, high = marks.interval
    if high < stated_percent / 100:
        return "Too confident"
    if low > stated_percent / 100:
        return "Too modest"
    return "In line" if high - low < 0.3 else "Too few to tell"
