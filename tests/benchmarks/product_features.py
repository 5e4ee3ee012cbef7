"""Each feature as the command line, the API and the window offer it, for product.py.

Each runs in a folder that holds its input, and imports what it needs itself, since that is part of a cold run's time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CASE, PASSPHRASE = Path("a.lineament"), "benchmark"


@dataclass(frozen=True)
class Feature:
    inputs: str  # a function of product_inputs.py
    sizes: tuple[str, ...]  # the usual one, and ten times that
    command: str = ""
    api: Callable | None = None
    window: Callable | None = None
    compiles: bool = False  # run with nothing compiled, as just after installing


def compare_by_api(probe="probe.jpg"):
    import lineament

    lineament.compare("mugshot.jpg", probe)


def add(user, role, *names):
    if not user.bench.session:
        from lineament.case.contents import Details

        user.bench.adopt(user.bench.create_case(CASE.absolute(), Details(examiner="Ada Byrne")))
    user.bench.add_exhibits([Path(name).absolute() for name in names], role, one_person=role == "reference")
    user.wait()


def compare_in_window(user):
    add(user, "reference", "mugshot.jpg")
    add(user, "probe", "probe.jpg")
    user.click(user.go("Evidence").compare)
    assert user.case.comparisons()


def video_in_window(user):
    add(user, "reference", "mugshot.jpg")
    add(user, "video", "camera.mp4")
    people = user.go("Video").people
    user.click(people.use)
    user.click(user.go("Evidence").compare)
    assert user.case.comparisons()


def reconstruct_by_api():
    import lineament

    lineament.reconstruct(sorted(Path().glob("*.jpg")))


def reconstruct_in_window(user):
    add(user, "reference", *sorted(Path().glob("*.jpg")))
    user.go("Reconstructions")
    user.bench.reconstruct()
    user.wait()
    assert len(user.bench.session.head_entries) == 4


def fuse_by_api():
    from lineament.rgbd.fusion.fuse import fuse
    from lineament.rgbd.sources.files import read_views

    return fuse(read_views([Path("views")]))


def fuse_in_window(user):
    page = user.go("Capture")
    user.choose(page.source, "Folder of views")
    user.pick(Path("views").absolute())
    user.until(lambda: page.rig and page.rig.ended and page.capture.isEnabled())
    user.click(page.capture)
    user.until(page.people.enrol.isEnabled)
    return page


def identify_by_api():
    from lineament.rgbd.identification.gallery import Gallery

    assert Gallery(Path("config/gallery")).identify(fuse_by_api()).ranking[0].name == "A"


def identify_in_window(user):
    page = fuse_in_window(user)
    user.until(lambda: page.people.verdict.text)


def open_by_api():
    from lineament.case.case import Case

    with Case.open(CASE) as case:
        assert case.exhibits.all() and case.comparisons()


def open_in_window(user):
    user.bench.open_case(CASE.absolute())
    user.wait()
    assert user.bench.session.pixels("P1") is not None


def report_by_api():
    from lineament.case.case import Case
    from lineament.report.export import export_report
    from lineament.report.keys import KeyFile

    with Case.open(CASE) as case:
        export_report(case, Path("new.pdf"), KeyFile(Path("key.p12"), PASSPHRASE))


def report_in_window(user):
    """With the preview that the page makes first."""
    open_in_window(user)
    user.click(user.go("Report").sign)
    assert not user.fill(key_file=Path("key.p12").absolute(), passphrase=PASSPHRASE, out=Path("new.pdf").absolute())


def verify_by_api():
    from lineament.report.verification import verify_file

    assert verify_file(CASE, report=Path("report.pdf")).passed


def verify_in_window(user):
    user.menu("Verify")
    user.fill(file=CASE.absolute(), report=Path("report.pdf").absolute())
    assert user.dialog.verification.passed
    user.click(user.dialog.cancel_button)


def validate_by_api():
    from lineament.validation.run import validate

    validate(Path("people"), Path("results"))


def validate_in_window(user):
    page = user.go("Validation")
    user.type(page.data.path, Path("people").absolute())
    user.click(page.run)
    assert user.bench.validation


COMPARE, FUSE, CASES = "compare mugshot.jpg probe.jpg", "fuse views --out head.ply", ("20 exhibits", "200 exhibits")
FEATURES = {
    "start": Feature("nothing", ("",), "--help", lambda: __import__("lineament"), lambda user: None),
    "first-compare": Feature("pair", ("just installed",), COMPARE, compiles=True),
    "first-fuse": Feature("views", ("just installed",), FUSE, compiles=True),
    "compare": Feature("pair", ("1 and 0.4 Mpx", "10 and 4 Mpx"), COMPARE, compare_by_api, compare_in_window),
    "video": Feature(
        "recording",
        ("10 s", "100 s"),
        "compare mugshot.jpg camera.mp4",
        lambda: compare_by_api("camera.mp4"),
        video_in_window,
    ),
    "reconstruct": Feature(
        "photographs",
        ("1 photograph", "10 photographs"),
        "reconstruct *.jpg --out head.glb",
        reconstruct_by_api,
        reconstruct_in_window,
    ),
    "fuse": Feature("views", ("3 views", "12 views"), FUSE, fuse_by_api, fuse_in_window),
    "identify": Feature(
        "gallery", ("20 people", "200 people"), "gallery identify views", identify_by_api, identify_in_window
    ),
    "open": Feature("reported_case", CASES, "", open_by_api, open_in_window),
    "report": Feature(
        "reported_case", CASES, "report a.lineament --out new.pdf --key key.p12", report_by_api, report_in_window
    ),
    "verify": Feature(
        "reported_case", CASES, "verify a.lineament --report report.pdf", verify_by_api, verify_in_window
    ),
    "validate": Feature(
        "dataset", ("14 images", "140 images"), "validate people --out results", validate_by_api, validate_in_window
    ),
}
