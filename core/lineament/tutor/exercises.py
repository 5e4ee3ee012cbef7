"""Makes the pictures of a planned exercise."""

from dataclasses import dataclass, replace
from functools import lru_cache

from lineament.base.arrays import Rgb
from lineament.tutor.features import chief_differences
from lineament.tutor.pictures import cctv_frame, photograph, true_head
from lineament.tutor.plans import Plan


@dataclass(frozen=True, eq=False)
class Exercise:
    plan: Plan
    reference: Rgb
    probe: Rgb
    alternative: Rgb  # the probe as it would be if the answer were the other one
    differences: list[str]  # what the look-alike has that the person has not


@lru_cache(1)
def make_exercise(plan: Plan) -> Exercise:
    filmed, other = (plan.person, plan.look_alike) if plan.same else (plan.look_alike, plan.person)
    at_rest = replace(plan.footage.occasion, smile=0.0)
    return Exercise(
        plan,
        reference=photograph(plan.person, plan.mugshot),
        probe=cctv_frame(filmed, plan.footage),
        alternative=cctv_frame(other, plan.footage),
        differences=chief_differences(true_head(plan.person, at_rest), true_head(plan.look_alike, at_rest)),
    )
