"""A trainee's first quarter of an hour: the lessons, a head to explore, six exercises and the record."""

from journeys import Step
from lineament.reconstruction.registry import METHODS


def steps(user, folder):
    yield Step("Find Learn on the start page")
    user.click(user.window.page.learn)
    page = user.window.page
    yield from lessons(user, page.view)
    yield from explore(user, page.view)
    user.click(page.tabs.buttons["Exercises"])
    yield from exercises(user, page.view)

    user.click(page.tabs.buttons["Your record"])
    assert [shown.text() for shown in page.view.totals.values()] == ["6", "80%", "1 of 3", "1"]
    yield Step("Read the record", picture="learn-record")
    assert user.window.banner.text == "" and user.bench.session is None


def slide(user, slider, value):
    """With the arrow keys, without waiting for the figures in between."""
    while abs(slider.value - value) > 1e-9:
        user.press(slider.handle, "Right" if slider.value < value else "Left", wait=False)
        user.pause(30)
    user.wait()


def finish_lesson(user, view):
    """Reads on to the question and answers it, first wrongly."""
    while not view.options:
        user.click(view.next)
    for right in False, True:
        user.click(view.options[[option.right for option in view.lesson.question.options].index(right)])
        assert view.notice.text.startswith("Right." if right else "No.")


def lessons(user, view):
    heads = view.figure.heads
    assert all(each.image for each in heads.views.values())
    yield Step("Open the first lesson")
    before = heads.views["truth"].image
    user.press(heads.views["landmark"], "Right", "Right")
    assert heads.views["truth"].image != before
    for surface in "clay", "error":
        user.click(view.next)
        user.click(heads.surface.buttons[surface])
        yield Step(f"See the methods' {surface}")
    finish_lesson(user, view)
    yield Step("Answer the first question")

    user.click(view.next)
    figure = view.figure
    from_one = figure.study
    yield Step("See what is guessed", picture="learn-guessed")
    user.click(figure.count.buttons[5])
    assert figure.study.seen_shares["photometric"] > from_one.seen_shares["photometric"] + 0.15
    assert figure.study.errors_mm["photometric"] < from_one.errors_mm["photometric"]
    finish_lesson(user, view)
    yield Step("Add photographs")

    user.click(view.next)
    slide(user, view.figure.distance, 300)
    assert view.figure.moving.caption == "From 30 cm, at eye level"
    yield Step("Bring the camera close")
    finish_lesson(user, view)

    user.click(view.next)
    figure = view.figure
    before = figure.plots["DET"].marked
    slide(user, figure.threshold, 0.57)
    assert figure.plots["DET"].marked[0] > before[0] and figure.plots["DET"].marked[1] < before[1]
    yield Step("Move the threshold", picture="learn-threshold")
    finish_lesson(user, view)

    for _ in range(3):
        user.click(view.next)
    yield Step("See what a ratio means", picture="learn-odds")
    slide(user, view.figure.ratio, 1000)
    slide(user, view.figure.others, 10_000)
    assert [term.text() for term in view.figure.terms.values()] == ["1 to 10,000", "1,000", "1 to 10", "9.1%", "99.9%"]
    yield Step("Meet the prosecutor's fallacy")
    finish_lesson(user, view)
    yield Step("Answer the last question")
    user.click(view.next)


def explore(user, view):
    def settle():
        user.until(lambda: view.board.state.text() == "Up to date")
        user.wait()
        return view.exploration.study, view.exploration.scores

    first, (same, look_alike) = settle()
    assert same.scores["fused"] > look_alike.scores["fused"]
    yield Step("Explore a head")

    slide(user, view.panel.person["nose_projection_mm"], 7)
    user.click(view.heads.surface.buttons["error"])
    longer, _ = settle()
    assert all(longer.errors_mm[method] > first.errors_mm[method] for method in METHODS)
    yield Step("Lengthen the nose")

    user.press(view.panel.mugshot["distance_mm"].handle, "Home", wait=False)
    assert view.board.state.text().startswith("Out of date") and view.heads.views["landmark"].stale
    yield Step("See the figures go out of date")
    user.click(view.panel.reset)
    user.click(view.heads.surface.buttons["textured"])
    slide(user, view.panel.footage["eye_distance_px"], 14)
    _, (distant, _) = settle()
    assert distant.scores["fused"] < same.scores["fused"]
    yield Step("Move the CCTV camera away", picture="learn-explore")


def exercises(user, view):
    assert not view.check.isEnabled() and not view.alternative.isVisible()
    yield Step("Open the first exercise")
    erred = False
    for level, sure in ("clear", 95), ("clear", 95), ("cctv", 80), ("cctv", 80), ("poor", 60):
        user.click(view.level.buttons[level])
        same = view.exercise.plan.same
        errs = level == "cctv" and not same and not erred
        erred |= errs
        user.click(view.verdict.buttons["same" if same or errs else "different"])
        user.click(view.confidence.buttons[sure])
        user.click(view.check)
        assert view.feedback.text.startswith("Wrong" if errs else "Right") and view.alternative.isVisible()
        yield Step(f"Answer {view.heading.text().lower()}", picture="learn-exercise" if errs else "")
        user.click(view.next)
    user.click(view.verdict.buttons["inconclusive"])
    user.click(view.check)
    assert view.feedback.text.startswith("Inconclusive")
    yield Step("Decline to decide")
