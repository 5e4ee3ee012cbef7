"""What has been computed for the sliders' present places, what is out of date, and what to compute next."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from lineament.progress import Progress
from lineament.recognition.result import ComparisonResult
from lineament.tutor.setups import CUSTODY, Footage, Occasion, Person

if TYPE_CHECKING:
    from lineament.tutor.trial import Study

Stage = Literal["study", "enrolment", "scores"]
STAGES: tuple[Stage, ...] = ("study", "enrolment", "scores")


@dataclass(frozen=True)
class Setup:
    """The sliders' places."""

    person: Person = Person()  # noqa: RUF009  (frozen)
    mugshot: Occasion = CUSTODY
    footage: Footage = Footage()  # noqa: RUF009

    @property
    def filmed(self) -> tuple[Person, Person]:
        """The person, and someone of the same colouring whose shape is drawn afresh."""
        return self.person, Person(self.person.seed, look_alike=0.0)

    def inputs_of(self, stage: Stage) -> object:
        return self if stage == "scores" else (self.person, self.mugshot)


@dataclass(frozen=True, eq=False)
class Task:
    """The next stage to compute."""

    stage: Stage
    setup: Setup
    run: Callable[[Progress], object]  # for a worker


class Exploration:
    def __init__(self) -> None:
        self.setup = Setup()
        self._done: dict[Stage, tuple[Setup, Any]] = {}

    @property
    def study(self) -> "Study | None":
        """The latest, which may be out of date."""
        return self._result("study")

    @property
    def scores(self) -> tuple[ComparisonResult | None, ComparisonResult | None]:
        """The latest, for the person and for their look-alike."""
        return self._result("scores") or (None, None)

    def is_current(self, stage: Stage) -> bool:
        return stage in self._done and self._done[stage][0].inputs_of(stage) == self.setup.inputs_of(stage)

    def still_wants(self, task: Task) -> bool:
        return task.setup.inputs_of(task.stage) == self.setup.inputs_of(task.stage)

    def next_task(self) -> Task | None:
        stage = next((stage for stage in STAGES if not self.is_current(stage)), None)
        if stage is None:
            return None
        setup, earlier = self.setup, self._result("study" if stage == "enrolment" else "enrolment")
        return Task(stage, setup, lambda progress: _compute(stage, setup, earlier, progress))

    def accept(self, task: Task, result: object) -> None:
        if self.still_wants(task):
            self._done[task.stage] = task.setup, result

    def _result(self, stage: Stage) -> Any:
        return self._done[stage][1] if stage in self._done else None


def _compute(stage: Stage, setup: Setup, earlier: Any, progress: Progress) -> object:
    from lineament.tutor import trial

    if stage == "study":
        return trial.study(setup.person, [setup.mugshot], progress=progress)
    if earlier is None:  # the mugshot showed no face
        return None
    if stage == "enrolment":
        return trial.enrol_study(earlier, progress)
    return tuple(trial.score_footage(earlier, person, setup.footage) for person in progress.each(setup.filmed, ""))
