"""What decides a regression run. `docs/parameters.md` explains each value."""

from dataclasses import dataclass
from itertools import pairwise

from ...support.errors import InputError

MOST_TASK_ROWS = 200  # a meta-training step samples this many rows of a larger task
_MOST_NUMBERS = 5 * 10**7  # in one step's weights and activations; about 1 GB with their gradients


@dataclass(frozen=True)
class RegressionSetting:
    env: str
    n: int
    m: int | None  # None leaves it to the tasks
    test_tasks: int
    methods: tuple[str, ...]
    seed: int
    seeds: int
    steps: int
    learning_rate: float
    particles: int
    hidden: tuple[int, ...]
    weight_draws: int
    tasks_per_step: int
    hyper_prior_weight: float
    c1: float
    fit_steps: int
    fit_prior_weight: float
    inner_steps: int
    inner_rate: float


def check_size(setting: RegressionSetting, features: int, rows: int) -> None:
    """`rows` is the most that one task gives at once."""
    widths = (features, *setting.hidden, 1)
    weights = sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))
    activations = setting.tasks_per_step * rows * sum(widths)
    count = setting.particles * max(setting.weight_draws, 4) * (weights + activations)
    if count > _MOST_NUMBERS:
        raise InputError(
            f"A step would hold {count:,.0f} numbers, and at most {_MOST_NUMBERS:,} fit. Lower "
            "hidden, particles, weight_draws, tasks_per_step or m.",
            *("hidden", "particles", "weight_draws", "tasks_per_step", "m"),
        )
