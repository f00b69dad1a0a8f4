"""Where a run's tasks come from: a simulated environment, or a user's table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...support.arrays import Floats
from ...support.errors import InputError, quoted
from ...support.wording import first_few
from .environments import ENVIRONMENTS
from .setting import MOST_TASK_ROWS, RegressionSetting, check_size
from .tasks import Rows, Samples, Split, Stream, Task

NEAR_THE_LINE = 0.5
_USUAL_M = 20


@dataclass(frozen=True)
class CrossSection:
    """The line through the inputs along which functions are drawn."""

    label: str
    line: Floats  # (points, features), with NaN for a feature that is held at its mean
    feature: int = 0  # the one on the axis
    diagonal: bool = False

    @property
    def positions(self) -> Floats:
        return self.line[:, self.feature]

    @property
    def holds_others(self) -> bool:
        return bool(np.isnan(self.line).any())

    def dots(self, rows: Rows) -> tuple[Floats, Floats]:
        """Of samples in the plane, only those near the diagonal belong beside its curves."""
        if self.diagonal:
            near = rows[np.abs(rows.x[:, 0] - rows.x[:, 1]) / np.sqrt(2) <= NEAR_THE_LINE]
            return near.x.mean(axis=1), near.y
        known = rows[~np.isnan(rows.x[:, self.feature])]
        return known.x[:, self.feature], known.y


@dataclass(frozen=True)
class TaskSource:
    env: str | None  # None for a table
    n: int
    m: int
    test_tasks: int
    section: CrossSection
    split: Callable[[int], Split]  # by seed
    notices: Sequence[str] = ()


def simulated(setting: RegressionSetting) -> TaskSource:
    environment = ENVIRONMENTS[setting.env]
    n, m, tests = setting.n, setting.m or environment.m, setting.test_tasks
    plane = environment.line.shape[1] > 1
    label = "x₁ = x₂: along the diagonal of the two inputs" if plane else "x: the input"
    return TaskSource(
        setting.env,
        n,
        m,
        tests,
        CrossSection(label, environment.line, diagonal=plane),
        lambda seed: environment.split(seed, n, m, tests, tests if seed == setting.seed else 0),
    )


def from_table(samples: Samples, setting: RegressionSetting) -> TaskSource:
    """Whole tasks are held out. Each gives m rows to learn from, and the rest to be scored on."""
    sizes, everything = samples.sizes, Rows(samples.x, samples.y, samples.row_numbers)
    m = setting.m or usual_m(samples)
    testable = np.flatnonzero(sizes > m)
    if not testable.size:
        advice = "Lower m." if sizes.max() > 1 else "Rows of one task need the same name in task."
        raise InputError(
            f"The tasks have too few rows. A test task needs m = {m} to learn from and one more "
            f"to be scored on, but the largest has {sizes.max()}. {advice}",
            "m",
        )
    check_size(setting, len(samples.features), min(sizes.max(), MOST_TASK_ROWS))
    tests = min(setting.test_tasks, len(sizes) // 3, len(testable))
    starts = np.r_[0, np.cumsum(sizes)]

    def rows_of(task: int) -> Rows:
        return everything[starts[task] : starts[task + 1]]

    def split(seed: int) -> Split:
        random = Stream.TEST_TASKS.of(seed)
        held_out = random.permutation(testable)[:tests]
        shuffled = [rows_of(task)[random.permutation(sizes[task])] for task in held_out]
        return Split(
            [rows_of(task) for task in np.setdiff1d(np.arange(len(sizes)), held_out)],
            [
                Task(samples.names[task], rows[:m], rows[m:], headings=samples.headings)
                for task, rows in zip(held_out, shuffled, strict=True)
            ],
        )

    notices = [*_too_small(samples, m), *samples.notices]
    return TaskSource(None, len(sizes) - tests, m, tests, section_of(samples), split, notices)


def usual_m(samples: Samples) -> int:
    return int(np.clip(np.median(samples.sizes) // 2, 1, _USUAL_M))


def section_of(samples: Samples) -> CrossSection:
    """Along the feature that is most correlated with y."""
    strengths = []
    for column in samples.x.T:
        known = ~np.isnan(column)
        x, y = (values[known] - values[known].mean() for values in (column, samples.y))
        scale = np.linalg.norm(x) * np.linalg.norm(y)
        strengths.append(abs(x @ y) / scale if scale else 0)
    feature = int(np.argmax(strengths))
    line = np.full((120, len(samples.features)), np.nan)
    column = samples.x[:, feature]
    line[:, feature] = np.linspace(np.nanmin(column), np.nanmax(column), len(line))
    return CrossSection(quoted(samples.features[feature])[1:-1], line, feature)


def _too_small(samples: Samples, m: int) -> list[str]:
    small = np.flatnonzero(samples.sizes <= m)
    names = [samples.names[task] for task in small.tolist()]
    text = f"With too few rows to test on (m = {m} or fewer), these tasks only meta-train"
    return [f"{text}: {first_few(names, 3, quoted)}."] if names else []
