"""What a regression run hands back. All values are in y's own units."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...support.arrays import Floats
from ...support.wording import counted, listed
from .sources import CrossSection
from .tasks import Rows, Task

Z_95 = 1.96  # standard deviations on either side of a Gaussian's mean that hold 95% of it
DOTS_DRAWN = 400  # the most samples that a picture shows

# By method: the predicted means, and their standard deviations, which are NaN for MAML.
Predictions = dict[str, tuple[Floats, Floats]]


@dataclass(frozen=True)
class Curve:
    """Medians of the meta-training loss, each over the steps since the one before."""

    method: str
    seed: int
    steps: Sequence[int]
    losses: Sequence[float]


@dataclass(frozen=True)
class Curves:
    steps: int
    curves: Sequence[Curve]
    used: Mapping[str, int]  # m and test_tasks as they were used, since the tasks can decide them


@dataclass(frozen=True)
class Score:
    """By seed and test task."""

    errors: Floats  # RMSE
    covered: Floats  # the share of values inside the 95% band; NaN for a method without one

    @property
    def by_seed(self) -> Floats:
        return np.asarray(self.errors.mean(axis=1))

    @property
    def rmse(self) -> float:
        return float(self.errors.mean())

    @property
    def sd(self) -> float:
        """Over seeds, as in Table 5. NaN for one seed."""
        return _sd(self.by_seed)

    @property
    def se(self) -> float:
        """Over a seed's test tasks, averaged over the seeds. NaN for one task."""
        return float(np.mean([_sd(row) for row in self.errors])) / math.sqrt(self.errors.shape[1])

    @property
    def coverage(self) -> float:
        return float(self.covered.mean())


@dataclass(frozen=True)
class Example:
    """A test task, with what each method predicts for it."""

    task: Task
    on_section: Predictions  # empty if the section holds other features fixed
    on_rows: Predictions  # at every row that the task is scored on


@dataclass(frozen=True)
class Pictures:
    """What the figures draw, from the first seed."""

    section: CrossSection
    training: Rows  # some of them
    before: Floats  # functions drawn from the untrained priors, along the section
    after: Mapping[str, Floats]  # and from each method's learned priors
    examples: Sequence[Example]


@dataclass(frozen=True)
class Result:
    env: str | None  # None for a table
    n: int
    m: int
    seeds: range
    scores: Mapping[str, Score]
    floor: float | None  # the Cauchy oracle's RMSE on the same test tasks
    pictures: Pictures
    diverged: Sequence[int]  # the seeds whose loss ended over 1 nat above its first value

    @property
    def basis(self) -> str:
        seeds, tasks = next(iter(self.scores.values())).errors.shape
        over = f", and over {seeds} seeds" * (seeds > 1)
        return f"Means over {counted(tasks, 'new task')} with m = {self.m}{over}."

    @property
    def warnings(self) -> list[str]:
        return [
            f"The loss diverged with seed {listed(list(map(str, self.diverged)))}: it ended well "
            "above where it began. Try a smaller learning_rate."
        ] * bool(self.diverged)


def _sd(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else math.nan
