"""Cases with made-up faces, heads and scores, so that the case file and the report are tested without any model."""

import numpy as np
import pytest
from PIL import Image

from lineament.base.pose import Pose
from lineament.case.case import Case
from lineament.case.contents import Details
from lineament.face.face import Face, Quality
from lineament.head.camera import Camera
from lineament.head.head import Head
from lineament.recognition import summary
from lineament.recognition.result import INDICATIVE, SCORE_NAMES, SCORING_VERSION, ComparisonResult, Condition
from lineament.reconstruction.registry import METHODS
from lineament.reconstruction.result import Reconstruction
from lineament.rgbd.capture import Capture
from lineament.rgbd.frames import Frame, Lens, Sensor


class MadeUp:
    def __init__(self, folder):
        self.folder, self.rng = folder, np.random.default_rng(0)

    def image(self, name="image.png"):
        pixels = self.rng.integers(0, 256, (8, 6, 3), dtype=np.uint8)
        Image.fromarray(pixels).resize((120, 160), Image.Resampling.BICUBIC).save(self.folder / name)
        return self.folder / name

    def face(self):
        return Face(self.rng.uniform(30, 90, (468, 2)), Pose(12.0, 8.0, 1.0), Quality(16.0, 17.0, 0.6, 0.5, 0.0), 0.9)

    def head(self, method):
        vertices = self.rng.normal(0, 50, (12, 3))
        triangles, uv = self.rng.integers(0, 12, (9, 3), np.int32), self.rng.random((9, 3, 2), np.float32)
        texture = self.rng.integers(0, 256, (16, 16, 3), np.uint8)
        head = Head(vertices, triangles, uv, texture, self.rng.random((16, 16)), vertices, np.zeros((468, 3)))
        cameras = (Camera.facing(Pose(), 160),)
        return Reconstruction(**vars(head), method=method, cameras=cameras, landmark_error_mm=1.0, poor_fit=None)

    def capture(self):
        lens, depth_mm = Lens(6, 4, 5.0, 5.0, 2.5, 1.5), self.rng.integers(0, 900, (4, 6), np.uint16)
        frames = [
            Frame(Sensor(serial, lens, lens, simulated=True), depth_mm, self.image().read_bytes())
            for serial in ("A17", "B18")
        ]
        return Capture(tuple(frames), np.stack([np.eye(4)] * 2), self.head("landmark"), 0.9, 0.4)

    def validation(self):
        scores, lrs = np.linspace(0, 1, 41), np.linspace(-2, 2, 21)
        metrics = dict.fromkeys(summary.METRIC_TITLES, summary.Estimate(0.12, 0.1, 0.14))
        curves = scores, 1 / (1 + np.exp(20 * (scores - 0.4))), 1 / (1 + np.exp(20 * (0.6 - scores)))
        system = summary.SystemSummary(metrics, *(tuple(curve.tolist()) for curve in curves), (0, 1), (1,), (1,))
        plots = lrs, 1 / (1 + np.exp(2 * lrs - 2)), 1 / (1 + np.exp(2 * lrs + 2)), lrs, 0.9 * lrs
        rates = 0.4, 0.37, 0.01, 0.11, 0.09, 0.012, 0.0
        likelihood = summary.LikelihoodSummary(*rates, *(tuple(plot.tolist()) for plot in plots))
        systems = dict.fromkeys(SCORE_NAMES, system)
        condition = summary.ConditionSummary("all", 300, 2, 300, 90_000, 17.0, systems, (), likelihood)
        names = "basic", "mean", "built-in"
        return summary.ValidationSummary("made-up", "test", True, 100, *names, INDICATIVE, (condition,))

    def compare(self, case, reference="R1", probe="P1", log10_lr=1.3, **changes):
        faces = case.faces.entries(reference)
        heads = case.heads.entries(faces) or {m: case.heads.add(self.head(m), faces, {}) for m in METHODS}
        fields = {
            "scores": dict.fromkeys(SCORE_NAMES, 0.5 + (log10_lr or 0) / 10),
            "log10_lr": log10_lr,
            "withheld": "The probe's face is too small." if log10_lr is None else None,
            "log10_lr_bounds": (-2.0, 2.0),
            "conditions": (Condition("Probe: eye distance", "px", 5.0 if log10_lr is None else 16.0, 7.0, None),),
            "caveat": INDICATIVE,
            "verbal_strength": None,
            "recogniser": "basic",
            "error_rate": "In tests, 9.0% of pairs of look-alikes wrongly got such a ratio.",
            "scoring_version": SCORING_VERSION,
        }
        result = ComparisonResult(**fields | changes, fusion="mean", calibration="built-in", hashes={})
        stored = {"validation": self.validation(), "calibration": None, "models": {"detector": "d" * 64}}
        return case.results.add(result, faces, case.faces.entries(probe), heads, **stored)

    def exhibit(self, case, role, name="image.png", **custody):
        exhibit = case.exhibits.add(self.image(name), role, **custody)
        case.faces.choose(exhibit.label, self.face())
        return exhibit

    def case(self):
        """Log entries: 1 created, 2 details, 3-4 R1, 5-6 P1, 7-10 heads, 11 C1."""
        case = Case.create(self.folder / "case.lineament")
        case.set_details(Details(case_number="2027/14", examiner="Ada Byrne"))
        self.exhibit(case, "reference", "mugshot.png")
        self.exhibit(case, "probe", "frame.png")
        self.compare(case)
        return case


@pytest.fixture(scope="session")
def made_up_in():
    return MadeUp


@pytest.fixture
def made_up(tmp_path, monkeypatch):
    monkeypatch.setenv("LINEAMENT_CONFIG", str(tmp_path / "settings"))
    return MadeUp(tmp_path)


@pytest.fixture
def case(made_up):
    with made_up.case() as case:
        yield case
