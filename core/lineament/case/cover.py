"""Which of a case's scores could still sway its examiner."""

from lineament.case.case import Case
from lineament.case.contents import Comparison


def awaiting_conclusion(case: Case) -> list[Comparison]:
    """Unseen, and without a conclusion. A withdrawn exhibit can no longer be examined, so it holds nothing back."""
    concluded = {(f.reference, f.probe) for f in case.all_findings() if f.role == "examiner" and f.conclusion}
    return [
        made
        for made in case.comparisons()
        if (made.reference, made.probe) not in concluded
        and not (case.scores_seen(made.label) or case.withdrawal(made.reference) or case.withdrawal(made.probe))
    ]
