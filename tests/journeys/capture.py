"""A first capture on the virtual rig: enrol an invented person, find them again, and put the head in a case."""

from journeys import Step


def steps(user, folder):
    page = user.go("Capture")
    yield Step("Open the Capture page")

    user.click(page.virtual)
    yield Step("Choose the virtual rig", picture="capture-rig")

    assert not user.fill()
    user.until(lambda: page.stage.drawn > 2 and page.capture.isEnabled() and "good" in page.advice.text)
    assert "Simulated" in page.subtitle.text() and "simulated" in page.stage.view.title
    assert [bool(card.pictures.images) for card in page.cameras.cards] == [True] * 3
    yield Step("Watch the cameras", picture="capture-live")

    capture(user, page)
    user.click(page.stage.surfaces.buttons["unseen"])
    user.until(lambda: "blue" in page.stage.details.text())
    yield Step("Capture")

    user.click(page.stage.surfaces.buttons["textured"])
    user.click(page.people.enrol)
    yield Step("Name the person")

    assert not user.fill(name="Invented 1")
    assert "enrolled as Invented 1" in page.people.verdict.text and not page.people.enrol.isEnabled()
    yield Step("Enrol")

    user.choose(page.source, "Virtual rig")
    user.select(user.dialog.cameras, "Two at ±30°")
    assert not user.fill()
    capture(user, page)
    user.until(lambda: page.people.verdict.text == "Most like Invented 1.")
    yield Step("Find them with other cameras", picture="capture-found")

    user.click(page.export)
    user.pick(folder / "head.glb")
    assert b"Simulated" in (folder / "head.glb").read_bytes()
    yield Step("Export the head")

    user.click(page.add)
    assert not user.fill(number="Practice", examiner="Ada Byron")
    yield Step("Start a case")

    assert not user.fill()
    assert user.case.exhibits.capture_of("R1").simulated and user.case.faces.chosen("R1")
    assert user.window.page.title == "Evidence"
    yield Step("Add the capture to it")


def capture(user, page):
    user.until(page.capture.isEnabled)
    user.click(page.capture)
    user.until(page.people.enrol.isEnabled)
