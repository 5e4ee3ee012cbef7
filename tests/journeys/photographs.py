"""From a mugshot and a CCTV still to a signed and countersigned report."""

import shutil

from PySide6.QtCore import QPointF

from journeys import Step
from lineament.recognition.result import SCORE_NAMES
from lineament.reconstruction.registry import METHODS

NOSE = [168, 2, 129, 358]  # landmarks
TITLE = "Theft at <b>Hill & Sons</b>"


def prepare(folder):
    from lineament.simulation.sample import write_sample_images

    for image, name in zip(write_sample_images(folder), ("mugshot", "camera 3"), strict=True):
        image.rename(image.with_stem(name))


def steps(user, folder):
    [mugshot], [probe] = folder.glob("mugshot.*"), folder.glob("camera 3.*")
    user.drop(user.go("Evidence").reference, mugshot)
    assert not user.fill(number="2027/14", examiner="Ada Byron")
    assert not user.fill(source="Custody suite")
    assert user.window.windowTitle() == "2027-14.lineament - Lineament"
    yield Step("Start a case with the mugshot")

    evidence = user.window.page
    assert not evidence.compare.isEnabled()
    user.click(evidence.probe.add)
    user.pick(probe)
    assert not user.fill(source="Camera 3", handler="PC Hill")
    assert [(e.label, e.source, e.handler) for e in user.case.exhibits.all()] == [
        ("R1", "Custody suite", "Ada Byron"),
        ("P1", "Camera 3", "PC Hill"),
    ]
    assert user.case.content("P1") == probe.read_bytes()
    yield Step("Add the probe", picture="window-evidence")

    user.click(evidence.compare)
    assert user.window.banner.text == ""
    yield Step("Compare")

    yield from examine(user)

    heads = user.go("Reconstructions")
    user.click(heads.match)
    assert all(heads.grid.views[method].image for method in METHODS)
    yield Step("See the reconstructions", picture="window")

    scores = user.go("Scores")
    result = user.case.comparisons()[0].result
    assert {row[1] for row in scores.scores.rows} == {f"{result.scores[name]:.3f}" for name in SCORE_NAMES}
    assert scores.caveat.text == "Indicative: tested on real CCTV of only 40 people and 10 cameras"
    assert "pairs of look-alikes wrongly got a ratio" in scores.error_rate.text()
    assert all(plot.marked for plot in scores.grid.plots.values())
    assert abs(scores.grid.plots["Score distributions"].marked[0] - result.scores["fused"]) < 1e-6
    yield Step("Read the scores", picture="window-scores")

    yield from sign_and_countersign(user, folder)

    assert user.go("Audit log").table.rows
    yield Step("Read the log")

    user.go("Validation")
    yield Step("See the validation", picture="window-validation")


def examine(user, picture="window-examination"):
    """The worksheet, from the probe's fitness to a conclusion."""
    page = user.go("Examination")
    sheet = page.worksheet
    user.type(sheet.analysis, "Small and soft, but evenly lit.")
    user.click(sheet.fitness.buttons["limited"])
    user.click(sheet.next)
    yield Step("Analyse the probe")

    user.click(sheet.outcomes["Skin"].buttons["not visible"])
    for component in "Face/head outline", "Hair", "Forehead", "Eyebrows", "Nose":
        user.click(sheet.outcomes[component].buttons["similar"])
    user.type(sheet.note, "A straight bridge and a rounded tip in both.")
    user.click(sheet.mark)
    session = user.bench.session
    for view, label in (
        (page.views["probe"], session.exhibit("probe").label),
        (page.views["reference"], session.reference),
    ):
        nose_px = session.face(label).landmarks_px[NOSE]
        corners = (view.to_widget.map(QPointF(*corner)).toPoint() for corner in (nose_px.min(0), nose_px.max(0)))
        user.drag(view, *corners)
    user.click(sheet.mark)
    assert len(session.findings().observations["Nose"].marks) == 2
    yield Step("Compare the features", picture=picture)

    user.click(sheet.steps.buttons[2])
    user.select(sheet.conclusion, "Weak support for the same")
    yield Step("Conclude")


def sign_and_countersign(user, folder, picture="window-report"):
    """Leaves "report countersigned.pdf" in `folder`. Poppler, where it is installed, checks the files too."""
    report = user.go("Report")
    user.until(lambda: report.preview.images)
    yield Step("Preview the report", picture=picture)

    user.type(report.fields["title"], TITLE)
    user.click(report.sign)
    user.make_key(folder / "ada.p12", "Ada Byron")
    signed = folder / "report.pdf"
    assert "wrong passphrase" in user.fill(passphrase="guess", out=signed)
    assert not signed.exists()
    assert not user.fill(passphrase="open sesame")
    assert b"open sesame" not in (folder / "config" / "window.json").read_bytes()
    user.until(lambda: report.signed.text.startswith("Signed by Ada Byron"))
    yield Step("Sign")

    user.menu("Countersign")
    user.make_key(folder / "mary.p12", "Mary Somerville")
    assert not user.fill(report=signed)
    countersigned = folder / "report countersigned.pdf"
    if shutil.which("pdfsig"):
        assert user.run("pdfsig", countersigned).count("Signature is Valid") == 2
        assert TITLE in user.run("pdftotext", signed, "-")
    assert user.logged("report countersigned")
    yield Step("Countersign")

    (altered := folder / "altered.pdf").write_bytes(countersigned.read_bytes() + b"\n% added later\n")
    user.menu("Verify")
    for file, sound in (altered, False), (countersigned, True):
        user.fill(file=file)
        assert user.dialog.verification.passed == sound
    user.click(user.dialog.cancel_button)
    yield Step("Verify")
