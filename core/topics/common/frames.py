"""The curves at each stop of a slider, as numbers alone, for the browser to paint during a drag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis.dragging import moves_terms
from ...analysis.evaluation import sweep_values
from ...analysis.needs import curve_needs
from ...bounds.parameters import CHI_VALUES, KL_VALUES
from ...scenario import Scenario, bounds_of, problem_of, salvage
from ...support.arrays import Floats
from ...support.workload import Workload
from .measures import measure_of
from .rings import heights_by_id, lines_along


@dataclass(frozen=True)
class Frames:
    """A row for each stop. A curve whose slow terms are not ready is left out."""

    x: Floats
    heights: Mapping[str, Floats]  # by the id of a line, or of its rings
    labels: Sequence[Mapping[str, str]]
    floors: Floats | None  # from where a gap is vacuous
    # The x of the lines that step aside for rings, by id. All else is drawn at `x`.
    across: Mapping[str, Floats] = field(default_factory=dict)


def frames_along(scenario: Scenario, name: str, stops: Sequence[float]) -> Frames:
    """For a parameter that is not on the x axis, from one evaluation."""
    x = sweep_values(scenario, with_current=True)
    grid = {name: np.repeat(stops, x.size)}
    every = _frames(scenario, x, grid, cold=moves_terms(scenario, name))
    if name not in (*KL_VALUES, *CHI_VALUES):
        return replace(every, labels=[*every.labels] * len(stops))
    # These change what a bound promises, and so its label. Only the lowest stop can differ.
    ends = [frame_at(salvage(scenario, {name: stop})[0]).labels[0] for stop in stops[:2]]
    return replace(every, labels=[ends[0], *ends[1:] * (len(stops) - 1)])


def frame_at(scenario: Scenario) -> Frames:
    """The scenario's own curves, as far as they are ready."""
    x = sweep_values(scenario, with_current=True)
    return _frames(scenario, x, {}, cold=False)


def frames_of_each(start: Scenario, each: Sequence[Scenario]) -> Frames:
    """For stops that each need an evaluation, such as other tasks. `start` gives the x."""
    x = sweep_values(start, with_current=True)
    frames = [_frames(scenario, x, {}, cold=True) for scenario in each]
    heights = {id: np.vstack([frame.heights[id] for frame in frames]) for id in frames[0].heights}
    floors = [frame.floors for frame in frames if frame.floors is not None]
    labels = [frame.labels[0] for frame in frames]
    across = {id: np.vstack([frame.across[id] for frame in frames]) for id in frames[0].across}
    return Frames(x, heights, labels, np.vstack(floors) if floors else None, across)


def stages(scenario: Scenario) -> list[Workload]:
    """The work that its curves still need, with the quickest bound's first."""
    name = scenario.x_sweep.name
    along = {name: sweep_values(scenario, with_current=True)}
    choices = [[], *([id] for id in scenario.bounds if bounds_of(scenario)[id].requires)]
    kl, *terms = (
        Workload.of(curve_needs(scenario.replace(bounds=x), name, **along)) for x in choices
    )
    return [work for work in (kl, *sorted(terms, key=Workload.seconds)) if work.computations]


def _frames(scenario: Scenario, x: Floats, grid: Mapping[str, Floats], cold: bool) -> Frames:
    """Return the curves along `x`, for each sweep in the `grid` of other parameters' values.

    With `cold`, the grid leaves the points that are cached, so no slow term is ready.
    """
    name = scenario.x_sweep.name

    def is_ready(*bounds: str) -> bool:
        needs = curve_needs(scenario.replace(bounds=bounds), name, **{name: x})
        return all(not cold and call.is_done for call in needs)

    problem = problem_of(scenario)
    if problem and problem.is_simulated and not is_ready():  # even its truth is slow
        return Frames(x, {}, [{}], None)
    by_hand = all(scenario.get(name) is not None for name in KL_VALUES)
    has_kl = by_hand or not (problem and problem.slow_kl(scenario)) or is_ready()
    ready = [id for id in scenario.bounds if not bounds_of(scenario)[id].requires or is_ready(id)]
    shown = scenario.replace(bounds=ready if has_kl else ())
    # While the KL values are missing, stand-ins let the truth be evaluated, and only it is kept.
    stand_ins = {} if has_kl else dict.fromkeys(KL_VALUES, 0.0)
    lines, results = lines_along(shown, measure_of(scenario), name, x, {**stand_ins, **grid})
    lines = tuple(line for line in lines if has_kl or line.id not in KL_VALUES)
    floors = 1 - results.inputs.train_loss.reshape(-1, x.size)
    return Frames(
        x,
        {id: y.reshape(-1, x.size) for id, y in heights_by_id(lines).items()},
        [{line.id: line.label for line in lines}],
        floors if scenario.get("show") == "gap" else None,
        {line.id: line.x.reshape(-1, x.size) for line in lines if line.rings},
    )
