"""From a mugshot and a CCTV recording to a verified, signed and countersigned report."""

import shutil

from journeys import Step, photographs
from lineament.casework.sightings import scores_seen


def prepare(folder):
    from lineament.simulation.sample import write_sample_images, write_sample_recording

    mugshot, still = write_sample_images(folder)
    mugshot.rename(mugshot.with_stem("mugshot"))
    still.unlink()
    write_sample_recording(folder).rename(folder / "camera 3.mp4")


def steps(user, folder):
    recording = folder / "camera 3.mp4"
    user.drop(user.go("Evidence").reference, folder / "mugshot.jpg")
    assert not user.fill(number="2027/15", examiner="Ada Byron")
    assert not user.fill(source="Custody suite")
    yield Step("Start a case with the mugshot")

    user.drop(user.window.page.probe, recording)
    assert not user.fill(source="Corridor camera 3", handler="PC Hill")
    page = user.window.page
    viewer, people = page.viewer, page.people
    user.until(lambda: people.people.count() == 2)
    assert not people.use.isVisible()  # nobody is chosen for the examiner
    yield Step("Add the recording, and find its people")

    user.press(viewer.timeline, "End", "Left", "Left")
    assert viewer.view.caption == "Frame 21  ·  00:02.625"
    user.type(viewer.number, 9)
    user.press(viewer.number, "Return")
    user.click(viewer.forward)
    assert viewer.view.caption == "Frame 10  ·  00:01.250"
    user.press(viewer.timeline, "Space")
    user.until(lambda: not viewer.player.playing)
    user.wait()
    assert viewer.player.shown.number == 23
    yield Step("Step and play")

    user.click(viewer.view, viewer.view.box_of(2).center().toPoint())
    frames = [look.frame for look in people.ticked]
    assert (page.person, len(frames)) == (2, 5)
    yield Step("Choose the person", picture="video-people")

    user.click(people.use)
    assert [(each.label, each.origin.frame) for each in user.case.exhibits.all("probe")] == list(
        zip(["P1", "P1.2", "P1.3", "P1.4", "P1.5"], frames, strict=True)
    )
    assert user.case.content("V1") == recording.read_bytes()
    yield Step("Take the probe", picture="video-probe")

    user.click(user.window.page.compare)
    [comparison] = user.case.comparisons()
    assert comparison.result.frames == tuple(frames)
    assert not scores_seen(user.case, "C1")
    yield Step("Compare")

    yield from photographs.examine(user, picture="")
    page = user.window.page
    user.select(page.frames, "P1.3")
    assert page.views["probe"].caption == "Probe P1.3"
    assert page.views["probe"].pixels is not None
    yield Step("See another frame")

    scores = user.go("Scores")
    assert comparison.result.log10_lr > 1
    assert scores.caveat.text.startswith("Indicative: tested on real CCTV of only")
    yield Step("Read the scores")

    page = user.go("Examination")
    user.click(page.role)
    assert not user.fill(name="Mary Somerville")
    assert not user.bench.session.findings().observations
    yield from photographs.examine(user, picture="")
    user.click(page.role)
    assert [found.role for found in user.case.worksheets.all() if found.conclusion] == ["examiner", "verifier"]
    yield Step("Have a second examiner verify it")

    yield from photographs.sign_and_countersign(user, folder, picture="")
    if shutil.which("pdftotext"):
        text = " ".join(user.run("pdftotext", folder / "report countersigned.pdf", "-").split())
        assert "in track 2 of V1" in text
        assert all(each.origin.sha256 in text for each in user.case.exhibits.all("probe"))
