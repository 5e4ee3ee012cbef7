import cv2
import numpy as np
import pytest

from lineament.simulation.clips import write_recording
from lineament.simulation.people import invent_person
from lineament.simulation.studio import photograph_person


class Stage:
    """Films portraits of invented people on a plain wall."""

    def __init__(self):
        self.portraits = {
            name: photograph_person(invent_person(seed), size_px=480) for name, seed in (("A", 8), ("B", 5))
        }

    def picture(self, *people, blur_px=0.5):
        """Each person is a name and the x of their face. There are about 21 px between the eyes."""
        scene = np.full((160, 360, 3), (200, 204, 208), np.uint8)
        for name, x_px in people:
            cut_out = cv2.resize(self.portraits[name], (120, 120), interpolation=cv2.INTER_AREA)[:, 25:95]
            scene[40:, round(x_px) - 35 : round(x_px) + 35] = cut_out
        return cv2.GaussianBlur(scene, (0, 0), blur_px)

    def record(self, path, pictures, rate_hz=10):
        rng = np.random.default_rng(0)
        noisy = (np.clip(each + rng.normal(0, 3, each.shape), 0, 255).astype(np.uint8) for each in pictures)
        return write_recording(path, noisy, rate_hz)

    def walk(self, path, name="A", frames=16, rate_hz=10):
        return self.record(path, [self.picture((name, 60 + 7 * step)) for step in range(frames)], rate_hz)


@pytest.fixture(scope="session")
def stage():
    return Stage()
