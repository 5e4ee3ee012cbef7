"""What every recogniser is: networks that embed faces, and an adapter for each reconstruction method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lineament.arrays import Floats, Ints
from lineament.face.face import Pose
from lineament.recognition.aligner import Aligner
from lineament.recognition.alignment import Framed
from lineament.recognition.result import SYSTEMS

POSES = tuple(Pose(yaw, pitch) for pitch in (0.0, 22.0) for yaw in (-60.0, -40.0, -20.0, 0.0, 20.0, 40.0, 60.0))
FRONTAL = (Pose(),)
POSE_SPREAD_DEG = 25.0  # neighbouring views are averaged, which evens out what is peculiar to one render

Network = Callable[[Sequence[Framed]], Floats]


@dataclass(frozen=True, eq=False)
class Adapters:
    """A system's template is the mugshot's embedding, moved some way toward that of the synthetic view."""

    view_share: float
    matrices: Floats | None = None  # systems x size x size: the learned departure from that share
    offsets: Floats | None = None  # systems x size

    def apply(self, mugshots: Floats, changes: Floats) -> Floats:
        """Both are systems x references x size."""
        templates = mugshots + self.view_share * changes
        if self.matrices is not None and self.offsets is not None:
            templates = templates + changes @ self.matrices + self.offsets[:, None]
        return templates


@dataclass(frozen=True, eq=False)
class Recogniser:
    name: str  # as `load_recogniser` takes it
    hashes: dict[str, str]
    aligner: Aligner
    networks: tuple[Network, ...]  # one that all systems share, or one for each
    poses: tuple[Pose, ...]  # of the views that are enrolled
    adapters: Adapters
    by_cosine: bool = False  # equation 2 of the paper, rather than equation 1
    cohort: Floats | None = None  # embeddings of invented people, who stand for the population
    sizes_px: tuple[float, ...] = (1.0,)  # the probe eye distances that a mugshot is enrolled for

    def embed_probe(self, face: Framed, eye_distance_px: float) -> Floats:
        """Systems x size."""
        embeddings = np.concatenate([network([face]) for network in self.networks])
        return np.broadcast_to(embeddings, (len(SYSTEMS), embeddings.shape[1]))

    def embed_mugshot(self, face: Framed) -> Floats:
        """Probe sizes x systems x size."""
        return self.embed_probe(face, 0)[None]

    def embed_views(self, face: Framed, views: Sequence[Sequence[Framed]]) -> Floats:
        """Systems x poses x size: how each method's views differ from the mugshot. The baseline has none."""
        networks = self.networks[1:] or self.networks * len(views)
        embeddings = np.array([network([face, *posed]) for network, posed in zip(networks, views, strict=True)])
        nearness = np.exp(-_angles_squared(self.poses, _angles(self.poses)) / (2 * POSE_SPREAD_DEG**2))
        changes = nearness / nearness.sum(1, keepdims=True) @ (embeddings[:, 1:] - embeddings[:, :1])
        return np.concatenate([np.zeros_like(changes[:1]), changes]).astype(np.float32)

    def nearest_poses(self, yaw_deg: Floats, pitch_deg: Floats) -> Ints:
        return np.asarray(_angles_squared(self.poses, np.c_[yaw_deg, pitch_deg]).argmin(1))

    def nearest_sizes(self, eye_distances_px: Floats) -> Ints:
        return np.asarray(np.abs(np.log(np.divide.outer(eye_distances_px, self.sizes_px))).argmin(-1))


def _angles(poses: Sequence[Pose]) -> Floats:
    return np.array([[pose.yaw_deg, pose.pitch_deg] for pose in poses])


def _angles_squared(poses: Sequence[Pose], angles_deg: Floats) -> Floats:
    return np.asarray(((angles_deg[:, None] - _angles(poses)) ** 2).sum(-1))
