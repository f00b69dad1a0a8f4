"""A user's function, as a `Problem` whose truth is the mean of its runs.

The parameters of a user's problem: their own sliders, and the size of the simulation.
"""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from ...bounds.parameters import Sizes
from ...bounds.quantities import Parts, Term
from ...bounds.templates import Quantity
from ...figures.axes import fitted_axis
from ...figures.description import Axis, Figure, Line, LineChart
from ...figures.style import TRAINING, TRUTH
from ...support.arrays import Floats
from ...support.errors import InputError, quoted
from ...support.parameters import LARGEST, Number, Values, declared_in, log_stops, read_number
from ...support.workload import Computation
from ..problem import SEED, Alternatives, Points, Problem, each_of
from .runs import RANGES, Learner, RunOnce, Setting, Stream, estimate, steps, try_out, whole


class Simulation:
    runs = Number[int](
        default=200, low=2, high=10_000, whole=True, stops=(50, 200, 1000, 5000),
        symbol="Runs", latex="R", label="for each point",
        help="How many training sets each point of a simulated problem is the mean of.",
    )  # fmt: skip
    seed = SEED.adapted(help="Seeds the problem's training sets.")


def slider(name: str, described: Any, label: str) -> Number[Any]:
    """From (default, low, high), which a label may follow. It is whole if all three are ints."""
    if not isinstance(described, tuple | list):
        raise _refusal(name, described)
    if len(described) == 4 and isinstance(described[3], str):
        *described, label = described
    try:
        default, low, high = map(read_number, described)
    except (ValueError, OverflowError):
        raise _refusal(name, described) from None
    if not (-LARGEST < low <= default <= high < LARGEST and low < high):
        raise _refusal(name, described)
    whole = all(isinstance(x, numbers.Integral) for x in described)
    log = low > 0 and high >= 100 * low
    even = [float(f"{x:.12g}") for x in np.linspace(low, high, 51)]
    between = log_stops(low, high, whole=whole) if log else np.round(even) if whole else even
    return Number(
        name=name, default=int(default) if whole else default, low=low, high=high, whole=whole,
        log=log, stops=tuple(sorted({low, default, high, *map(float, between)})),
        sweep_range=(low, high), symbol=name, label=" ".join(label.split()),
        help="A parameter of this problem.",
    )  # fmt: skip


def resized(size: Number[int], described: Any) -> dict[str, Any]:
    """The changes to n or m for (default, low, high)."""
    asked = slider(size.name, described, "")
    if not (asked.whole and size.low <= asked.low and 10 <= asked.high <= size.high):
        raise InputError(
            f"{size.name} must have whole numbers within {size.low} and {size.high:,}, and an "
            f"upper end of 10 or more, not {quoted(described)}."
        )
    stops = {asked.low, asked.high, *(x for x in size.stops if asked.low <= x <= asked.high)}
    kept = {name: getattr(asked, name) for name in ("default", "low", "high", "sweep_range")}
    return kept | {"stops": tuple(sorted(stops))}


def _refusal(name: str, described: object) -> InputError:
    return InputError(
        f"{name} must be (default, low, high) or (default, low, high, label), with low below high "
        f"and the default between them, not {quoted(described)}."
    )


# Each point costs hundreds of calls, so the figures open with fewer.
_LIGHTER: Mapping[str, Mapping[str, Any]] = {
    "points": {"default": 20},
    "cells": {"default": 10},
    "draws": {"default": 1000, "stops": (1, 100, 1000, 10_000)},
}
_INPUTS = {"train_loss": 0, "kl_env": 2, "kl_task": 3}  # of bounds, with their places in RANGES
# Each part of the truth, as a sum of train_loss, true_loss and env_part.
_PARTS = {"total": (0, 1, 0), "gap": (-1, 1, 0), "environment": (0, 0, 1), "task": (-1, 1, -1)}


class Simulated(Problem):
    is_simulated = True
    citation = "Your own function"
    pictured = ()
    truth_latex = r"\frac{1}{<runs>} \sum_{r = 1}^{<runs>} L_r"
    truth_where = MappingProxyType({"loss": Quantity("L_r", r"\text{the true loss in run } r")})

    def __init__(
        self,
        id: str,
        function: RunOnce,
        label: str,
        statement: str,
        sliders: Sequence[Number[Any]],
        sizes: Mapping[str, Mapping[str, Any]],
    ) -> None:
        """`sizes` has changes to n and m. The function is tried out at the defaults."""
        self.id, self.name, self.title = id, f"simulated problem “{label or id}”", label or id
        self.statement = statement or f"{self.title} is a problem of your own, and is simulated."
        self.parameters = (*sliders, *declared_in(Simulation))
        self.adaptations = {**_LIGHTER, **sizes}
        self._learner = Learner(id, function)
        self._arguments = [
            *(x.adapted(**sizes.get(x.name, {})) for x in (Sizes.n, Sizes.m)),
            *sliders,
        ]
        self.extremes = tuple(
            _extremes(x, x.name in sizes or x in sliders) for x in self._arguments
        )
        defaults = tuple((kind.name, kind.default) for kind in self._arguments)
        self._is_split = not np.isnan(try_out(Setting(self._learner, defaults))[-1])

    def truth(self, points: Points) -> Parts:
        means, covariances = self._estimates(points)
        train_loss, true_loss, *_, environment = means.T
        named = {"runs": np.full_like(true_loss, points["runs"])}
        for part, weights in _PARTS.items():
            places = [place for place, weight in zip((0, 1, 4), weights, strict=True) if weight]
            w = np.array([weight for weight in weights if weight])
            variance = w @ covariances[:, places][:, :, places] @ w
            named[f"{part}_se"] = np.sqrt(np.maximum(variance, 0))
        task, error = true_loss - train_loss - environment, named["total_se"]
        return Parts(train_loss, environment, task, named, true_loss, error, self._is_split)

    def kl_values(self, points: Points) -> tuple[Floats, Floats]:
        _, _, kl_env, kl_task, _ = self._estimates(points)[0].T
        return kl_env, kl_task

    def input_errors(self, points: Points) -> list[dict[str, Floats]]:
        places = list(_INPUTS.values())
        variances, directions = np.linalg.eigh(self._estimates(points)[1][:, places][:, :, places])
        shifts = directions * np.sqrt(np.maximum(variances, 0))[:, None, :]
        return [dict(zip(_INPUTS, shift, strict=True)) for shift in shifts.T]

    def needs(self, points: Points, terms: Iterable[Term], kl: bool) -> Iterable[Computation]:
        for setting in dict.fromkeys(self._settings(points)):
            asked = setting, Stream.MEANS, points["runs"], points["seed"]
            yield from steps(*asked)
            yield whole(*asked)

    def slow_kl(self, values: Values) -> bool:
        return True

    def simulation(self, point: Points, draws: int, seed: int) -> Computation:
        return whole(self._settings(point)[0], Stream.DRAWS, draws, seed)

    def simulation_steps(self, point: Points, draws: int, seed: int) -> Iterable[Computation]:
        return steps(self._settings(point)[0], Stream.DRAWS, draws, seed)

    def picture(self, values: Values) -> Figure:
        """Its tasks are not known, so this shows the runs themselves."""
        point = {kind.name: np.array([values[kind.name]]) for kind in self._arguments}
        draws = self.simulation(point, values.runs, values.seed).run()
        shares = np.arange(1, values.runs + 1) / values.runs
        lines = (
            Line("true_loss", "True loss", shares, np.sort(draws.true_loss), TRUTH),
            Line("train_loss", "Training loss", shares, np.sort(draws.train_loss), TRAINING),
        )
        heights = np.concatenate([line.y for line in lines])
        return LineChart(
            summary="The true loss and the training loss of each run, sorted",
            x=Axis("Share of runs at or below this value", (0.0, 1.0), name="quantile"),
            y=fitted_axis("Loss", heights, "linear", False, values.yrange, True),
            lines=lines,
        )

    def _settings(self, points: Points) -> list[Setting]:
        columns = (
            [(kind.name, round(x) if kind.whole else x) for x in points[kind.name].tolist()]
            for kind in self._arguments
        )
        return [Setting(self._learner, values) for values in zip(*columns, strict=True)]

    def _estimates(self, points: Points) -> tuple[Floats, Floats]:
        found = [estimate(x, points["runs"], points["seed"]) for x in self._settings(points)]
        means = np.array([x.mean for x in found]).reshape(-1, len(RANGES))
        return means, np.array([x.covariance for x in found]).reshape(-1, len(RANGES), len(RANGES))


def _extremes(kind: Number[Any], has_own_range: bool) -> Alternatives:
    """Both ends, and some small sizes. The usual upper ends could take a learner hours."""
    small = (3, 10) if kind.name in (Sizes.n.name, Sizes.m.name) else ()
    values = (
        kind.low,
        *(x for x in small if kind.low < x < kind.high),
        *[kind.high] * has_own_range,
    )
    return each_of(kind.name, *map(kind.parse, values))
