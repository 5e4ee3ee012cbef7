"""What every recogniser is: networks that embed faces, and an adapter for each reconstruction method."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats, Rgb
from lineament.recognition.cohort import Cohort
from lineament.recognition.recognisers import portable_name
from lineament.recognition.result import SYSTEMS

Network = Callable[[Rgb], Floats]  # from aligned crops to their embeddings


@dataclass(frozen=True, eq=False)
class Adapters:
    """A system's template is the photographs' embedding, moved some way toward that of the synthetic view."""

    view_share: float
    matrices: Floats | None = None  # systems x size x size: the learned departure from that share
    offsets: Floats | None = None  # systems x size

    def apply(self, photographs: Floats, changes: Floats) -> Floats:
        """Both are systems x references x size."""
        templates = photographs + self.view_share * changes
        if self.matrices is not None and self.offsets is not None:
            templates = templates + changes @ self.matrices + self.offsets[:, None]
        return templates


@dataclass(frozen=True)
class Likeness:
    """The limits, for one network, within which two pictures are taken to show one person. Never used for an LR."""

    least_cosine_by_turn_deg: dict[float, float]  # between a reference's photographs, by the larger of their turns
    least_score_to_join: float  # two stretches of a recording into one track
    least_information: float  # a poorer picture cannot be told either way


@dataclass(frozen=True, eq=False)
class Recogniser:
    """Turns aligned crops into embeddings, and says how they are to be compared."""

    name: str  # as `load_recogniser` takes it
    hashes: dict[str, str]
    networks: tuple[Network, ...]  # one that all systems share, or one for each
    adapters: Adapters
    by_cosine: bool = False  # equation 2 of the paper, rather than equation 1
    frontal_view_only: bool = False  # as in the paper, whatever the probe's pose
    cohort: Cohort | None = None
    length_is_information: bool = False  # the network gives a short embedding where it sees little
    likeness: Likeness | None = None

    @property
    def portable_name(self) -> str:
        return portable_name(self.name)

    def embed(self, crops: Rgb) -> Floats:
        """Crops x networks x size. Each is the mean for the crop and its mirror image."""
        both = np.concatenate([crops, crops[:, :, ::-1]])
        return np.stack([network(both).reshape(2, len(crops), -1).mean(0) for network in self.networks], 1)

    def embed_views(self, views: Rgb) -> Floats:
        """Methods x poses x size, each by its own method's network."""
        networks = self.networks[1:] or self.networks * (len(SYSTEMS) - 1)
        return np.array([network(posed) for network, posed in zip(networks, views, strict=False)], np.float32)
