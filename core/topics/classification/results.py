"""What a run has measured, and its means with their 95% intervals."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ...learning.classification.certificates import MetaBound
from ...learning.classification.meta_training import Curve
from ...learning.classification.scoring import FreshScores, Outcome
from ...learning.classification.tasks import ClassificationSetting
from ...scenario import Scenario
from .certificates import CERTIFICATES, HOLDOUT, META, UNSEEN, Certificate, PoolSummary

MEASURES = (*(kind.name for kind in fields(Outcome)), "meta_bound")
_CERTIFICATES = {kind.id: kind for kind in CERTIFICATES}
_ON_POOLS = (META.id, HOLDOUT.id, META.error, HOLDOUT.error, "fresh_train_error", "fresh_kl")
FRESH_MEASURES = (*_ON_POOLS, UNSEEN.id)  # from the fresh tasks
# Programs read columns by their place, so a file gives all columns of one group before the next.
COLUMN_GROUPS = (MEASURES, _ON_POOLS, (UNSEEN.id,))


@dataclass(frozen=True)
class MethodRun:
    """One method with one seed. It has no outcomes if its objective does not apply."""

    setting: ClassificationSetting
    pools: PoolSummary
    outcomes: tuple[Outcome, ...] = ()
    meta: MetaBound | None = None
    fresh: FreshScores | None = None

    @cached_property
    def certificates(self) -> dict[str, float]:
        return {id: self.certificate(kind) for id, kind in _CERTIFICATES.items()}

    def certificate(self, kind: Certificate, count: int | None = None) -> float:
        """From the first `count` fresh tasks, or from all."""
        if not self.fresh:
            return math.nan
        return kind.value(self.fresh, count or len(self.fresh), self.setting, self.pools)

    def values(self, measure: str) -> list[float]:
        if measure == "meta_bound":
            return [float(self.meta.parts.total[0]) if self.meta else math.nan]
        if measure in _CERTIFICATES:
            return [self.certificates[measure]]
        if measure in FRESH_MEASURES:
            return list(getattr(self.fresh, measure).tolist()) if self.fresh else [math.nan]
        return [getattr(outcome, measure) for outcome in self.outcomes] or [math.nan]


@dataclass(frozen=True)
class MeanWithMargin:
    mean: float
    margin: float  # half the width of Student's 95% interval; NaN for one value

    @classmethod
    def of(cls, values: list[float]) -> "MeanWithMargin":
        count = len(values)
        if count < 2:
            return cls(values[0], math.nan)
        error = np.std(values, ddof=1) / math.sqrt(count)
        return cls(float(np.mean(values)), float(stdtrit(count - 1, 0.975) * error))


@dataclass(frozen=True)
class Row:
    """One method at one setting, with a trial for each seed."""

    method: str
    swept: int | None  # the swept parameter's value
    trials: tuple[MethodRun, ...]

    @property
    def applies(self) -> bool:
        return bool(self.trials[0].outcomes)

    def has(self, measure: str) -> bool:
        return not math.isnan(self.trials[0].values(measure)[0])

    def certificate(self, kind: Certificate, count: int) -> float:
        """The mean over the seeds, from each one's first `count` fresh tasks."""
        return float(np.mean([trial.certificate(kind, count) for trial in self.trials]))

    def __getitem__(self, measure: str) -> MeanWithMargin:
        """A seed's tasks share one prior, so with several seeds the interval is over the seeds."""
        if len(self.trials) == 1:
            return MeanWithMargin.of(self.trials[0].values(measure))
        return MeanWithMargin.of([float(np.mean(trial.values(measure))) for trial in self.trials])


def measure_columns(rows: Sequence[Row | None], measures: Iterable[str]) -> dict[str, list[float]]:
    """Each measure's mean, and as `_ci` half the width of its interval. None gives NaN."""
    return {
        name + ending: [getattr(row[name], part) if row else math.nan for row in rows]
        for name in measures
        for ending, part in (("", "mean"), ("_ci", "margin"))
    }


@dataclass(frozen=True)
class Training:
    curve: Curve
    swept: int | None
    seed: int


@dataclass(frozen=True)
class Measured:
    scenario: Scenario
    pools: PoolSummary
    rows: tuple[Row, ...] = ()
    # Each objective's latest meta-training, in the order of their starts.
    trainings: Mapping[str, Training] = field(default_factory=dict)
