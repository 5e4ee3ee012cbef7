"""Bayes' rule as counts: one person in the mugshot, among others who could as well have been on camera."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Odds:
    """A likelihood ratio, with the prior that it is applied to."""

    others: int  # the prior odds are 1 to this
    lr: float  # at least 1

    @property
    def others_scoring_alike(self) -> float:
        """How many others are expected to give the score, for each time that the person in the mugshot does."""
        return self.others / self.lr

    @property
    def posterior(self) -> float:
        return 1 / (1 + self.others_scoring_alike)

    @property
    def fallacy(self) -> float:
        """What reading the ratio as the odds themselves would claim."""
        return self.lr / (1 + self.lr)
