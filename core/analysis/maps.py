"""The bounds over a grid of two parameters."""

from dataclasses import dataclass

import numpy as np

from ..scenario import Scenario, bounds_of
from ..support.arrays import Floats, Integers
from .evaluation import Results, evaluate, general_values


@dataclass(frozen=True)
class MapGrid:
    scenario: Scenario
    xs: Floats
    ys: Floats

    @classmethod
    def of(cls, scenario: Scenario) -> "MapGrid":
        """Return the scenario's grid, in which no row or column lies on a special value.

        A cell has a width, so a value that holds at a single point must not colour it.
        """
        xs = _side(scenario, scenario.map_x, scenario.xrange)
        even = cls(scenario, xs, _side(scenario, scenario.map_y, scenario.yrange))
        across, up = (
            even.shaped(general_values(scenario, name, **even.points)) for name in even.points
        )
        return cls(scenario, _furthest_moved(even.xs, across), _furthest_moved(even.ys, up.T))

    @property
    def points(self) -> dict[str, Floats]:
        across, up = np.meshgrid(self.xs, self.ys)
        return {self.scenario.map_x: across.ravel(), self.scenario.map_y: up.ravel()}

    @property
    def note(self) -> str:
        """Return a sentence for each axis with special values, to say that no cell shows one."""
        axes = [self.scenario.number(name) for name in self.points]
        return " ".join(
            f"At single values of {axis.symbol}, where {axis.why_special}, a bound can be lower "
            "than its cell shows."
            for axis in axes
            if axis.why_special
        )

    def results(self) -> Results:
        return evaluate(self.scenario, **self.points)

    def shaped(self, values: Floats) -> Floats:
        return values.reshape(len(self.ys), len(self.xs))

    def winners(self) -> tuple[Integers, Floats]:
        """Each cell's tightest bound, as a place in `bounds` or −1 for none, and its value."""
        nothing = np.full((len(self.ys), len(self.xs)), np.inf)
        totals = np.array(
            [nothing, *(self.shaped(p.total) for p in self.results().bounds.values())]
        )
        totals[np.isnan(totals)] = np.inf
        least = totals.min(axis=0)
        # Of bounds that differ by rounding alone the first wins, or the map would be speckled.
        places = np.argmax(totals <= least * (1 + 1e-12), axis=0) - 1
        return places, np.where(places < 0, np.nan, least)


def competing(scenario: Scenario) -> Scenario:
    """With only those of its bounds that give the chosen kind of guarantee."""
    return scenario.replace(bounds=[id for id in scenario.bounds if may_compete(scenario, id)])


def may_compete(scenario: Scenario, id: str) -> bool:
    """Every bound may, on a page that has no choice of guarantee."""
    return scenario.get("guarantee", "both") in (
        bounds_of(scenario)[id].guarantee.name.lower(),
        "both",
    )


def _furthest_moved(side: Floats, rows: Floats) -> Floats:
    """Return one axis's values, each replaced by its general value if any of the rows moved it."""
    return np.unique(rows[np.abs(rows - side).argmax(axis=0), np.arange(side.size)])


def _side(scenario: Scenario, name: str, wanted: tuple[float, float] | None) -> Floats:
    """One axis's values: over the `wanted` range, or a usual one that holds the current value."""
    parameter = scenario.number(name)
    assert parameter.sweep_range
    low, high = (parameter.low, parameter.high) if parameter.whole else parameter.sweep_range
    low, high = min(low, scenario[name]), max(high, scenario[name])
    if wanted:
        low, high = np.clip(
            wanted, min(low, parameter.stops[0]), max(high, parameter.stops[-1])
        ).tolist()
    if parameter.whole:
        low, high = round(low), round(high)
    return parameter.spaced(low, high, scenario.cells)
