"""Which of a case's results stand for its exhibits as they are now, and what is still to be compared."""

from lineament.case.case import Case
from lineament.case.contents import Comparison
from lineament.casework.blinding import Pair
from lineament.recognition.recognisers import BUILTIN_RECOGNISERS


def recogniser_of(case: Case) -> str | None:
    """The built-in one that the case keeps: the one chosen, else the one last used. None before either."""
    used = (made.result.recogniser for made in reversed(case.comparisons()) if made.calibration is None)
    return case.results.choice.recogniser or next((name for name in used if name in BUILTIN_RECOGNISERS), None)


def current_comparison(case: Case, reference: str, probe: str) -> Comparison | None:
    """The latest one made from the faces and the calibration that are chosen now."""
    faces = case.faces.entries(reference), case.faces.entries(probe)
    return next((made for made in reversed(_as_calibrated_now(case)) if _faces_of(made) == faces), None)


def pairs_to_compare(case: Case) -> list[Pair]:
    """Those with a face chosen on both sides and no current result."""
    references, probes = (
        {exhibit.label: faces for exhibit in exhibits if (faces := case.faces.entries(exhibit.label))}
        for exhibits in (case.exhibits.references(), case.exhibits.probes())
    )
    done = {_faces_of(made) for made in _as_calibrated_now(case) if not made.result.superseded}
    return [
        (reference, probe)
        for reference in references
        for probe in probes
        if (references[reference], probes[probe]) not in done
    ]


def without_faces(case: Case) -> list[str]:
    """The references and probes that cannot be compared, since a picture of theirs has no face chosen."""
    exhibits = *case.exhibits.references(), *case.exhibits.probes()
    return [exhibit.label for exhibit in exhibits if not case.faces.entries(exhibit.label)]


def rests_on_withdrawn(case: Case, comparison: Comparison) -> bool:
    """Whether any picture that it was made from has been withdrawn."""
    entries = *comparison.reference_face_entries, *comparison.probe_face_entries
    return any(case.exhibits.withdrawal(case.log.entry(entry).subject) for entry in entries)


def _as_calibrated_now(case: Case) -> list[Comparison]:
    """Superseded ones are among them, so that they are shown as such until they are made again."""
    own, recogniser = case.results.choice.calibration, recogniser_of(case)
    return [
        made
        for made in case.comparisons()
        if made.calibration == own and (own or made.result.superseded or recogniser in (None, made.result.recogniser))
    ]


def _faces_of(comparison: Comparison) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return comparison.reference_face_entries, comparison.probe_face_entries
