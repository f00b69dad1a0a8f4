"""The values that the live slider passes through."""

import numpy as np

from .arrays import Floats
from .bounds.catalogue import BOUNDS
from .evaluation import sweep_values
from .scenario import Scenario

_SMOOTH = 70  # frames
_MOVE_INFORMATION = ("n", "m", "alpha")


def drag_values(scenario: Scenario) -> Floats:
    """Its slider's stops, filled in where frames are cheap. Empty without a live slider."""
    name = scenario.drag
    if name == "none":
        return np.empty(0)
    if name == scenario.x_sweep.name:
        values = sweep_values(scenario, with_current=True)
    else:
        values = _stops(scenario, name)
    return np.asarray(values[values <= scenario.highest(name)])


def extreme_values(scenario: Scenario) -> Floats:
    """Enough of them to choose a y axis that holds still during a drag."""
    values = drag_values(scenario)
    return values[[0, len(values) // 2, -1]] if values.size else values


def _stops(scenario: Scenario, name: str) -> Floats:
    parameter = scenario.number(name)
    values = np.array(parameter.stops, dtype=float)
    if name in _MOVE_INFORMATION and any(BOUNDS[id].needs_environment for id in scenario.bounds):
        return values[::2] if name == "alpha" else values  # each frame is a whole new sweep
    # Rounding the distance from the lower limit keeps values such as C = 1.0015 apart.
    origin = parameter.low if parameter.open else 0
    if len(values) < _SMOOTH:
        shares = np.linspace(0, len(values) - 1, 3 * len(values) - 2)
        filled = np.interp(shares, np.arange(len(values)), values - origin)
        values = np.array([float(f"{origin + float(f'{x:.2g}'):.12g}") for x in filled])
    return np.unique(np.round(values) if parameter.whole else values)
