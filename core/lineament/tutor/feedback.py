"""What a trainee is told after an answer."""

from collections.abc import Sequence

from lineament.tutor.plans import Plan
from lineament.tutor.record import Answer

NOTABLE_TURN_DEG, NOTABLE_TILT_DEG, NOTABLE_SMILE = 8, 6, 0.2


def outcome(answer: Answer) -> str:
    truth = "it is the same person" if answer.same else "they are different people"
    if answer.verdict == "inconclusive":
        return f"Inconclusive is a proper result where the picture cannot tell. In truth, {truth}."
    if answer.right:
        return f"Right: {truth}."
    return f"Wrong: {truth}." + ("" if answer.same else " In a case, this is the error that harms someone innocent.")


def explanation(plan: Plan, differences: Sequence[str]) -> str:
    """`differences` are those of the true shapes, which a picture may not show."""
    if not plan.same:
        return f"In 3D the look-alike has {_listed(differences)}. Can you see that, now that both are filmed alike?"
    occasion = plan.footage.occasion
    causes = {
        f"a head turned by {abs(occasion.turn_deg):.0f}°": abs(occasion.turn_deg) > NOTABLE_TURN_DEG,
        f"a camera {occasion.tilt_deg:.0f}° above": occasion.tilt_deg > NOTABLE_TILT_DEG,
        "a slight smile": occasion.smile > NOTABLE_SMILE,
        "other light": True,
        f"a face of {plan.footage.eye_distance_px:.0f} px between the eyes": True,
    }
    imaging = _listed([cause for cause, present in causes.items() if present])
    return f"What differs comes from {imaging}. The look-alike on the right has {_listed(differences)}."


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}"
