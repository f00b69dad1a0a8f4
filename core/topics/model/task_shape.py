"""Three sliders that shape a list of tasks. They are no parameters: they write the list itself."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from ...scenario import Scenario
from ...support.errors import InputError
from ...support.parameters import Number, TaskWeights, hundredths

_EVERY_OTHER_HUNDREDTH = hundredths()[::2]
_SPREAD_OF_NEW_KINDS = 0.5


class Shaping:
    kinds = Number[int](
        default=1, low=1, high=100, whole=True, stops=(*range(1, 11), 12, 15, 20, 30, 50, 100),
        symbol="Kinds of task", label="",
        help="Replaces the tasks by this many equally likely ones, with evenly spaced means. "
        "Going back restores them.",
    )  # fmt: skip
    centre = Number[float](
        default=0.5, low=0, high=1, stops=_EVERY_OTHER_HUNDREDTH,
        symbol="Centre of their means", label="",
        help="Shifts all the means together. Near 0 or 1, they are squeezed to fit.",
    )  # fmt: skip
    spread = Number[float](
        default=0.5, low=0, high=1, stops=_EVERY_OTHER_HUNDREDTH,
        symbol="Spread of their means", label="",
        help="Stretches the means until the outer two are this far apart, moving them if need be.",
    )  # fmt: skip


SHAPING: dict[str, Number[Any]] = {k: x for k, x in vars(Shaping).items() if isinstance(x, Number)}


@dataclass(frozen=True)
class Shape:
    """Tasks with these `shares`, whose means are a `pattern` that is shifted and stretched.

    It outlasts their being squeezed or replaced, so a slider that returns brings them back.
    """

    pattern: tuple[float, ...]
    shares: tuple[float, ...]
    kinds: int
    centre: float
    spread: float  # as wished: near 0 or 1, the means have room for less

    @classmethod
    def of(cls, means: Sequence[float], shares: Sequence[float]) -> "Shape":
        low, high = min(means), max(means)
        centre, spread = round((low + high) / 2, 9), round(high - low, 9)
        return cls(tuple(means), tuple(shares), len(means), centre, spread)

    @property
    def tasks(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Their means and their probabilities."""
        is_own = self.kinds == len(self.pattern)
        shares = self.shares if is_own else (1 / self.kinds,) * self.kinds
        if self.kinds == 1:
            return (self.centre,), shares
        pattern = np.array(self.pattern if is_own and np.ptp(self.pattern) else range(self.kinds))
        half = min(self.spread / 2, self.centre, 1 - self.centre)
        ends = (self.centre - half, self.centre + half)
        means = np.interp(pattern, (pattern.min(), pattern.max()), ends)
        return tuple(round(mean, 9) for mean in means.tolist()), shares

    def moves_beside(self, slider: str) -> dict[str, Any]:
        """What `reshaped` needs with that slider's value. The centre gives way to the spread."""
        moves = asdict(self)
        if slider == "spread":
            del moves["centre"]
        return moves


SHAPE_NAMES = frozenset(field.name for field in fields(Shape))


def shape_of(scenario: Scenario) -> Shape:
    weights = _weights(scenario)
    return Shape.of(scenario[weights.of.name], scenario[weights.name])


def reshaped(scenario: Scenario, moves: Mapping[str, Any]) -> tuple[Shape, dict[str, object]]:
    """The shape after `moves`, and the changes that give the scenario its tasks.

    `moves` holds fields of a `Shape`. Whatever it lacks is measured from the scenario's tasks.
    """
    weights = _weights(scenario)
    readers = {"pattern": weights.of, "shares": weights, **SHAPING}
    values = {name: kind.parse(moves[name]) for name, kind in readers.items() if name in moves}
    shape = replace(shape_of(scenario), **values)
    if len(shape.pattern) != len(shape.shares):
        raise InputError("pattern and shares must have one number per task each.")
    if "centre" not in moves:
        half = shape.spread / 2
        shape = replace(shape, centre=round(min(max(shape.centre, half), 1 - half), 9))
    if len(scenario[weights.name]) == 1 < shape.kinds and not shape.spread:
        shape = replace(shape, spread=_SPREAD_OF_NEW_KINDS)
    return shape, dict(zip((weights.of.name, weights.name), shape.tasks, strict=True))


def _weights(scenario: Scenario) -> TaskWeights:
    if not (weights := task_weights(scenario)):
        raise InputError(f"The {scenario.page} page has no tasks to shape.")
    return weights


def task_weights(scenario: Scenario) -> TaskWeights | None:
    return next((x for x in scenario.parameters.values() if isinstance(x, TaskWeights)), None)
