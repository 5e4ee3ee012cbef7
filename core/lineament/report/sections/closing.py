"""The method, the literature, the declarations and the audit log."""

from dataclasses import replace

from reportlab.platypus import KeepTogether, Spacer

from lineament.report.dossier import Dossier
from lineament.report.layout import (
    EXAMINER,
    SIGNATURE_SIZE,
    VERIFIER,
    WIDTH,
    SignatureBox,
    Story,
    beside,
    bullets,
    facts,
    table,
)
from lineament.report.text import CELL, HASH, NOTE, SUBHEADING, Text
from lineament.report.wording import listed

VIDEO_STEP = (
    "Recordings",
    "The software follows each face from frame to frame, and ranks the frames by the face's size, sharpness, angle and "
    "exposure. The reference plays no part in that. Several frames give one score and one LR, which is calibrated on "
    "clips; frames are never merged into a new picture.",
)
STEPS = (
    (
        "Faces",
        "Google's MediaPipe detector proposes faces, Lineament's own network confirms and aligns them, and MediaPipe's "
        "landmarker places 468 points on the chosen one. Where an image has "
        "several faces, a person chooses; the software never picks the most similar.",
    ),
    (
        "3D heads",
        "Four methods each fit a model of the human head to the reference: to its landmarks; to its pixels; by a "
        "trained network; and coarsely, then in detail. They are Lineament's own implementations, modelled on EOS, "
        "NextFace, 3DDFA_V2 and HRN as used in [1]. They are not those programs.",
    ),
    (
        "Scores",
        "A face recognition network turns a picture into a list of numbers, and a score says how close the probe's "
        "list is to the reference's, less what each shares with others who look like them. The 2D baseline uses the "
        "reference's photographs, weighted by the probe's angle. Each other score also uses one head, drawn at about "
        "that angle. No detail is added to the probe.",
    ),
    (
        "Likelihood ratio",
        "The scores depend on each other, so they are fused first and the fused score is calibrated once, for the "
        "pictures' quality, on people whose identity is known. The alternative considered is a person who looks like "
        "the reference, not one picked at random. The LR is limited to what the calibration data can support [2], and "
        "none is given outside the validated conditions.",
    ),
    (
        "The examiner",
        "Any opinion comes from comparing the faces' features one by one, in a workflow modelled on the list in [3]. "
        "The software offers no measuring of facial proportions and no overlay of one face on the other.",
    ),
)
LIMITS = (
    "One photograph does not fix the shape of a head. Depth, and all that faces away from the camera, is estimated.",
    "The networks learned from public photographs that do not represent every population equally. Error rates can "
    "differ with age, gender and ethnicity.",
    "The validation does not cover twins, close relatives, real disguises, a long lapse of time, or images that were "
    "forged or enhanced. The software does not test whether an image is authentic.",
    "Experts differ on how much weight an automatic facial comparison deserves. It supports an examiner's comparison "
    "and does not replace it.",
    "Lineament is not certified or accredited under any standard. Each laboratory must validate it for its own "
    "casework.",
)
LITERATURE = (
    "S. M. La Cava, R. Casula, S. Concas, G. Orrù, R. Tolosana, M. Drahansky, J. Fierrez and G. L. Marcialis. "
    "Exploiting multiple representations: 3D face biometrics fusion with application to surveillance. 2025.",
    "P. Vergeer, A. van Es, A. de Jongh, I. Alberink and R. Stoel. Numerical likelihood ratios outputted by LR "
    "systems are often based on extrapolation: when to stop extrapolating? Science & Justice 56, 482–491, 2016.",
    "Facial Identification Scientific Working Group (FISWG). Facial image comparison feature list for morphological "
    "analysis, version 2.0. Also ASTM E3149.",
)
LOG_CELL = replace(CELL, size=7)


def method(dossier: Dossier) -> Story:
    steps = (VIDEO_STEP, *STEPS) if dossier.case.exhibits.all("video", with_withdrawn=True) else STEPS
    story = [facts(steps), Text("Limits of the method", SUBHEADING), *bullets(LIMITS, replace(CELL, size=8.6))]
    users: dict[tuple[str, str], list[str]] = {}
    for comparison in dossier.comparisons:
        names = {sha256: name for name, sha256 in (comparison.models | comparison.result.hashes).items()}
        for sha256, name in names.items():
            users.setdefault((name, sha256), []).append(comparison.label)
    rows = [
        (
            Text(name, LOG_CELL),
            Text(sha256, HASH),
            Text("all" if len(used) == len(dossier.comparisons) else listed(used), LOG_CELL),
        )
        for (name, sha256), used in users.items()
    ]
    versions = ", ".join(dict.fromkeys(entry.software for entry in dossier.case.log.entries))
    story += [
        Text("Software and models", SUBHEADING),
        Text(f"The case was worked in Lineament {versions}.", replace(CELL, after=4)),
    ]
    return story + ([table(("Model or data", "SHA-256", "Used in"), rows, (138, 288, 54))] if rows else [])


def literature(_: Dossier) -> Story:
    return [beside([f"[{number}]", work], (20, WIDTH - 20), after=4) for number, work in enumerate(LITERATURE, 1)]


def declarations(dossier: Dossier) -> Story:
    boxes = [
        SignatureBox(EXAMINER, "The examiner's digital signature", dossier.signature_places),
        SignatureBox(VERIFIER, "A second examiner's countersignature, if any", dossier.signature_places),
    ]
    note = (
        "Only the PDF file carries the signatures; a printed copy proves nothing. A signature shows that the file has "
        "not changed since signing. It shows who signed only if the reader trusts the certificate, and anyone can make "
        "a self-signed one in any name. Without a timestamp, the time is the signer's own. To check: lineament verify "
        "REPORT.pdf"
    )
    signatures = beside(boxes, (WIDTH - SIGNATURE_SIZE[0], SIGNATURE_SIZE[0]), after=0)
    paragraphs = [Text(paragraph) for paragraph in dossier.laboratory.declarations.split("\n\n")]
    return [*paragraphs, KeepTogether([Spacer(0, 6), signatures, Text(note, NOTE)])]


def audit_log(dossier: Dossier) -> Story:
    head = dossier.head
    opening = (
        "Every action on the case is logged, and each entry's hash covers the entry before it. This report carries the "
        "last hash, so once it is signed, any later change to these entries, or to an exhibit or result that they "
        "record, can be shown. Times are from the computer's clock. To check: lineament verify CASE --report REPORT.pdf"
    )
    rows = [
        [
            Text(text, LOG_CELL)
            for text in (str(e.number), e.time[:19].replace("T", " "), e.actor, f"{e.action} {e.subject}", e.summary)
        ]
        for e in dossier.log
    ]
    return [
        Text(opening),
        facts(
            [("Case identifier", Text(head.case_id, HASH)), (f"Hash of entry {head.entries}", Text(head.hash, HASH))]
        ),
        table(("No.", "Time (UTC)", "By", "Action", "Details"), rows, (25, 76, 92, 92, 195)),
    ]
