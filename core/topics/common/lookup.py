"""What a scenario's topic, and its chosen figure, say about it."""

from collections.abc import Mapping
from itertools import chain
from typing import cast

import numpy as np

from ...analysis.needs import point_needs, sweep_needs
from ...figures.description import BarChart, DotChart, Figure, LineChart
from ...problems.problem import Preset
from ...scenario import Scenario, bounds_of, is_simulated, problem_of
from ...scenario.registry import SCHEMAS
from ...support.workload import Workload
from .captions import too_few_samples, unsupported_bounds
from .claims import doubts
from .exhibit import Exhibit, framed
from .legend import with_families
from .simulated import about_errors
from .topic import Topic
from .view import Names, View

TOPICS = cast(Mapping[str, Topic], SCHEMAS)


def topic_of(scenario: Scenario) -> Topic:
    return TOPICS[scenario.page]


def view_of(scenario: Scenario) -> View:
    return topic_of(scenario).figures[scenario.figure]


def figure_of(scenario: Scenario) -> Figure:
    return framed(with_families(view_of(scenario).draw(scenario), scenario), scenario)


def exhibit_of(scenario: Scenario) -> Exhibit:
    view, drawn = view_of(scenario), figure_of(scenario)
    chosen = view.bounds(scenario) if view.bounds else scenario.get("bounds", ())
    chosen = chosen if view.of_problem else ()
    notes = [*view.notes(scenario, drawn), *unsupported_bounds(scenario, chosen)]
    notes += too_few_samples(scenario, chosen) + doubts(scenario, chosen)
    notes += simulation_notes(scenario, drawn)
    return Exhibit(drawn, view.reading(scenario), notes, view.rows(scenario), is_markdown=True)


def simulation_notes(scenario: Scenario, drawn: Figure) -> list[str]:
    return [about_errors(scenario, drawn)] if _shows_estimates(scenario) else []


def _shows_estimates(scenario: Scenario) -> bool:
    return (
        is_simulated(scenario) and view_of(scenario).of_problem and not view_of(scenario).per_draw
    )


def question_of(scenario: Scenario) -> str:
    return view_of(scenario).question or topic_of(scenario).question


def controls_of(scenario: Scenario) -> Names:
    """The controls that stay on screen while presenting: the chosen ones, or the figure's own."""
    return view_of(scenario).controls(scenario) if scenario.controls is None else scenario.controls


def presets_of(scenario: Scenario) -> Mapping[str, Preset]:
    return (problem_of(scenario) or topic_of(scenario)).presets


def matching_preset(scenario: Scenario) -> str | None:
    """The id of the most particular preset that the scenario fits."""
    fitting = {id: x for id, x in presets_of(scenario).items() if x.matches(scenario)}
    return max(fitting, key=lambda id: len(fitting[id].values), default=None)


def workload(scenario: Scenario, frames: bool = False) -> Workload:
    """What its figure, and with `frames` its HTML export's slider, still needs."""
    view = view_of(scenario)
    if frames and view.sweeps and scenario.drag != "none":
        return Workload.of(sweep_needs(scenario, frames=True))
    for_notes = point_needs(scenario.replace(bounds=())) if _shows_estimates(scenario) else ()
    return Workload.of(chain(view.needs(scenario), for_notes))


def bounds_shown(scenario: Scenario) -> list[str]:
    """The ids of the bounds that its figure really draws."""
    if listed := view_of(scenario).bounds:
        return list(listed(scenario))
    match figure_of(scenario):
        case LineChart(lines=lines):
            ids = [line.id for line in lines if not np.isnan(line.y).all()]
        case BarChart(ids=rows) | DotChart(ids=rows):
            ids = list(rows)
        case _:
            ids = []
    return [id for id in dict.fromkeys(ids) if id in bounds_of(scenario)]
