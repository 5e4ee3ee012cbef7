"""Ranks enrolled people against a face with a support vector machine, and says when it is none of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lineament.base.arrays import Floats
from lineament.rgbd.identification.description import Description

# These figures come from the virtual rig, filming people with the skins of London's train split.
# How far apart two different people usually are; for geometry, as a root mean square.
USUAL_COLOUR, USUAL_GEODESIC_MM, USUAL_SURFACE_MM, USUAL_UNIT_MM = 1.3, 8.3, 2.4, 51.0
THRESHOLD, THRESHOLD_PEOPLE = 0.66, 40  # at most 1 stranger in 100 comes this near to one of so many people
THRESHOLD_PER_DECADE = 0.06  # a gallery ten times the size gives a stranger ten times the chances
MOST_SHAPE_MM = 0.9  # look-alikes pass by colour, so the shape must agree by itself too
DOUBTFUL_SHAPE = 1.5  # up to this many times that, an expression or a poor view could be the cause
SHORTLIST = 50  # the machine's cost grows with the square of the number of people
CAVEAT = "A lead, not evidence: both limits were set on simulated cameras."


@dataclass(frozen=True)
class Shares:
    """Of the squared distance between two faces."""

    colour: float = 0.5
    geodesics: float = 0.05
    surface: float = 0.45
    in_mm: bool = True  # the paper scales each face by its own unit, and so forgets its size

    def features(self, face: Description) -> Floats:
        geodesics_mm = face.geodesics_mm * (1 if self.in_mm else USUAL_UNIT_MM / face.unit_mm)
        return np.r_[
            face.colour * np.sqrt(self.colour) / USUAL_COLOUR,
            geodesics_mm * np.sqrt(self.geodesics / len(geodesics_mm)) / USUAL_GEODESIC_MM,
            face.surface_mm * np.sqrt(self.surface / len(face.surface_mm)) / USUAL_SURFACE_MM,
        ]


SHARES = Shares()


@dataclass(frozen=True)
class Candidate:
    """One enrolled person, and how near the face is to them."""

    name: str
    distance: float  # to the person's nearest enrolment
    shape_mm: float  # how far that one's surface lies from the face's, root mean square


@dataclass(frozen=True)
class Identification:
    """The enrolled people in order, with the limits for calling one of them alike."""

    ranking: tuple[Candidate, ...]
    threshold: float
    most_shape_mm: float
    front_seen: bool = True  # from the sides alone, an enrolled person is often near nobody

    @property
    def near(self) -> list[str]:
        """Those whom the face could be."""
        return self._within(DOUBTFUL_SHAPE * self.most_shape_mm)

    @property
    def name(self) -> str | None:
        """The one person who is alike, if there is just one."""
        alike = self._within(self.most_shape_mm)
        return alike[0] if len(alike) == 1 else None

    @property
    def verdict(self) -> str:
        if self.name:
            return f"Most like {self.name}."
        if self.near:
            return f"Undecided: resembles {', '.join(self.near)}."
        return "Not in the gallery." if self.front_seen else "Undecided: no camera saw the face from the front."

    @property
    def caveat(self) -> str:
        limits = f"a distance under {self.threshold:.2f} and a shape within {self.most_shape_mm:.2f} mm"
        return f"Alike means {limits}. {CAVEAT}"

    def _within(self, shape_mm: float) -> list[str]:
        return [each.name for each in self.ranking if each.distance < self.threshold and each.shape_mm < shape_mm]


def identify(
    names: Sequence[str], enrolled: Sequence[Description], face: Description, shares: Shares = SHARES
) -> Identification:
    """A name may come several times."""
    people, labels = np.unique(names, return_inverse=True)
    offsets = np.array([shares.features(each) for each in enrolled]) - shares.features(face)
    lengths = np.linalg.norm(offsets, axis=1)
    by_length = np.argsort(lengths)
    nearest = by_length[np.unique(labels[by_length], return_index=True)[1]]
    distances = lengths[nearest]
    shapes_mm = [np.sqrt(np.mean((enrolled[at].surface_mm - face.surface_mm) ** 2)) for at in nearest]
    order = np.argsort(distances)
    shortlist = np.sort(order[:SHORTLIST])
    if len(shortlist) > 1:
        listed = np.isin(labels, shortlist)
        order[:SHORTLIST] = shortlist[np.argsort(-_support(offsets[listed], labels[listed]))]
    threshold = THRESHOLD - THRESHOLD_PER_DECADE * max(np.log10(len(people) / THRESHOLD_PEOPLE), 0)
    ranking = tuple(Candidate(str(people[at]), float(distances[at]), float(shapes_mm[at])) for at in order)
    return Identification(ranking, float(threshold), MOST_SHAPE_MM * float(threshold) / THRESHOLD)


def _support(offsets: Floats, labels: np.ndarray) -> Floats:
    """For each person, how a linear machine between every two of them votes at the origin, where the face lies."""
    from sklearn.svm import SVC

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # it takes one sample a class for a mistake
        machine = SVC(kernel="precomputed", C=100).fit(offsets @ offsets.T, labels)
    votes = machine.decision_function(np.zeros((1, len(labels))))[0]
    return np.array([-votes, votes]) if votes.ndim == 0 else votes
