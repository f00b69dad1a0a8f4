"""A figure's controls as lists of stops, and the scenario at any choice of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..figures.description import LineChart
from ..scenario import Scenario
from ..scenario.own_bound import Formula
from ..support.parameters import Choice, Number
from ..support.wording import exact
from ..topics.common.lookup import controls_of, figure_of, matching_preset, presets_of, view_of
from ..topics.common.moves import changed, preset_changes

PRESET, SWEEP = "preset", "sweep"
_OWN_TASKS = "own"


@dataclass(frozen=True)
class Control:
    """A slider, or with no `symbol` a menu."""

    name: str
    label: str
    stops: Mapping[Any, str]  # each value, with its text
    start: Any
    symbol: str = ""
    kept: frozenset[Any] = frozenset()  # stops that coarsening must leave

    @property
    def fewest(self) -> int:
        return min(len(self.stops), max(3, len(self._firm))) if self.symbol else len(self.stops)

    @property
    def _firm(self) -> set[Any]:
        values = list(self.stops)
        return {values[0], *self.kept, values[-1]}

    def only(self, values: Sequence[Any]) -> Self:
        return replace(self, stops={x: text for x, text in self.stops.items() if x in values})

    def coarsened(self, count: int) -> Self:
        """The kept stops, the two ends, and round ones spread between them."""
        values = list(self.stops)
        if count >= len(values):
            return self
        targets = np.linspace(0, len(values) - 1, count)
        edges = np.ceil([0, *(targets[1:] + targets[:-1]) / 2, len(values)]).astype(int)
        chosen = self._firm
        for target, (low, high) in zip(targets, pairwise(edges), strict=True):
            if len(chosen) < count and not chosen.intersection(values[low:high]):
                best = min(range(low, high), key=lambda k: (_roundness(values[k]), abs(k - target)))
                chosen.add(values[best])
        return self.only(list(chosen))


def _roundness(value: float | None) -> tuple[int, bool, bool]:
    """Least for 1, then for 2 and 5, and then by the number of digits."""
    digits = f"{value or 1:.12e}".partition("e")[0].replace(".", "").rstrip("0")
    return len(digits), digits[-1] not in "125", digits != "1"


def controls_for(scenario: Scenario, others: Sequence[Scenario] = ()) -> list[Control]:
    """As a lesson shows them. The sliders can also reach their values in the `others`."""
    found = []
    for name in dict.fromkeys([scenario.get("drag", "none"), *controls_of(scenario)]):
        kind = scenario.parameters.get(name)
        if name == PRESET:
            labels = {id: preset.label for id, preset in presets_of(scenario).items()}
            start = matching_preset(scenario) or _OWN_TASKS
            own = {} if start in labels else {start: "This step's tasks"}
            found.append(Control(name, "Environment", own | labels, start))
        elif name == SWEEP:
            symbols = {x: scenario.number(x).symbol for x in scenario.sliders}
            found.append(Control(name, "x axis", symbols, scenario.x_sweep.name))
        elif isinstance(kind, Choice):
            found.append(Control(name, kind.label, scenario.options(name), scenario[name]))
        elif isinstance(kind, Number):
            found.append(_slider(kind, scenario, others))
    return found


def with_figures_slider(
    controls: Sequence[Control], scenario: Scenario, others: Sequence[Scenario]
) -> list[Control]:
    """Some figures bring a slider of their own, which no step names."""
    figure = None if view_of(scenario).sweeps else figure_of(scenario)
    own = figure.slider if isinstance(figure, LineChart) else None
    if not own or any(control.name == own.name for control in controls):
        return list(controls)
    parameter = scenario.number(own.name).adapted(stops=own.values)
    return [replace(_slider(parameter, scenario, others), label=own.label), *controls]


def typed_boxes(scenario: Scenario) -> dict[str, str]:
    """The controls that take any text, which no frames can cover: each label, with its value."""
    kinds = (scenario.parameters.get(name) for name in controls_of(scenario))
    return {kind.label: scenario[kind.name] or "" for kind in kinds if isinstance(kind, Formula)}


def _slider(parameter: Number[Any], scenario: Scenario, others: Sequence[Scenario]) -> Control:
    name = parameter.name
    kept = {each.get(name, scenario[name]) for each in (scenario, *others)}
    values = sorted({*parameter.stops, *kept} - {None})
    stops: dict[float | None, str] = {None: "auto"} if None in kept else {}
    stops |= {x: exact(x) for x in values if x <= scenario.highest(name)}
    label = parameter.caption if parameter.label else parameter.symbol
    return Control(name, label, stops, scenario[name], parameter.symbol, frozenset(kept & {*stops}))


def scenario_at(start: Scenario, values: Mapping[str, Any]) -> Scenario:
    """Raises `InputError` where the values, though each allowed, clash."""
    changes = dict(values)
    if changes.get(SWEEP) == start.x_sweep.name:  # its typed range stays
        del changes[SWEEP]
    id = changes.pop(PRESET, None)
    is_other_preset = id not in (None, _OWN_TASKS, matching_preset(start))
    if is_other_preset:
        # The sliders come last, so that each shows the value in use.
        changes = preset_changes(start, presets_of(start)[id]) | changes
    return changed(start, changes, is_jump=is_other_preset)[0]
