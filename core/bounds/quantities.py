"""What a bound takes, and what it gives. Every array has one entry per point.

The terms that only a problem can supply. A bound `requires` them, and a problem `supports`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..support.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Term:
    """A pair of quantities, one for each level, or one quantity about all the tasks."""

    name: str
    meanings: Mapping[str, str] = field(default_factory=dict)  # by level, for a term in nats
    per_item: bool = False  # it is about one task or one sample, and not about all of them
    least_m: int = 1  # below it, the term is NaN
    per_draw: bool = False  # each training set has a value of its own


@dataclass(frozen=True)
class TermValues:
    """A row for each point. `task` and `weights` have a column for each kind of task."""

    environment: Floats
    task: Floats
    weights: Floats
    environment_se: Floats | float = 0.0  # its standard error, if it is sampled

    @classmethod
    def across_tasks(cls, values: Floats) -> "TermValues":
        """For a term that is one number at each point. It stands at the environment level."""
        return cls(values, np.zeros((len(values), 1)), np.ones(1))

    def rows(self, places: Integers) -> "TermValues":
        error = np.broadcast_to(self.environment_se, self.environment.shape)
        return TermValues(self.environment[places], self.task[places], self.weights, error[places])


MI_TERM = Term(
    "mutual information with all the data",
    {
        "environment": "What the meta-learner's output reveals of all the training data",
        "task": "What a task's output reveals of that task's training data",
    },
)
ITMI_TERM = Term(
    "mutual information with one task and one sample",
    {"environment": "What it reveals of one task's data", "task": "What it reveals of one sample"},
    per_item=True,
)
CMI_TERM = Term(
    "mutual information given a supersample",
    {
        "environment": "What it reveals of which half of the meta-supersample was used",
        "task": "What it reveals of which half of the task's supersample was used",
    },
)
# These two are the levels' Donsker–Varadhan bounds themselves, in units of the loss.
CGF_TERM = Term("cumulant function of the loss")
CENTRED_TERM = Term("cumulant function of the centred loss")
# A task's score is its leave-one-out loss. These two are `across_tasks`.
# The variance has divisor n, and counts what a random hyperparameter adds to it.
TEST_LOSS_TERM = Term("mean of the tasks' leave-one-out scores", least_m=2, per_draw=True)
TEST_VARIANCE_TERM = Term("variance of the tasks' leave-one-out scores", least_m=2, per_draw=True)


@dataclass(frozen=True)
class Inputs:
    n: Floats
    m: Floats
    delta: Floats
    c1: Floats
    c2: Floats
    train_loss: Floats
    kl_env: Floats
    kl_task: Floats
    chi_tasks: Floats
    chi_samples: Floats
    terms: Mapping[Term, TermValues] = field(default_factory=dict)

    @property
    def kl_total(self) -> Floats:
        """Σ = K + n·k̄."""
        return self.kl_env + self.n * self.kl_task

    def log_over_delta(self, numerator: Floats | float) -> Floats:
        """ln(numerator/δ), which stays finite for the smallest δ."""
        return np.asarray(np.log(numerator) - np.log(self.delta))


@dataclass(frozen=True)
class Parts:
    """A loss or a bound on it, as training loss + environment level + task level.

    NaN marks points where a bound does not apply. `intermediates` holds the named values
    that its written formula shows.
    """

    train_loss: Floats
    environment: Floats
    task: Floats
    intermediates: Mapping[str, Floats] = field(default_factory=dict)
    exact_total: Floats | None = None  # for a total that must not pick up the sum's rounding
    standard_error: Floats | None = None  # for a bound with a sampled term
    is_split: bool = True  # if not, it has a total and a gap, and its levels are NaN

    @classmethod
    def whole(
        cls, train_loss: Floats, total: Floats, intermediates: Mapping[str, Floats] | None = None
    ) -> "Parts":
        unknown = np.full(total.shape, np.nan)
        return cls(train_loss, unknown, unknown, intermediates or {}, total, is_split=False)

    @property
    def gap(self) -> Floats:
        return self.environment + self.task if self.is_split else self.total - self.train_loss

    @property
    def total(self) -> Floats:
        return self.train_loss + self.gap if self.exact_total is None else self.exact_total
