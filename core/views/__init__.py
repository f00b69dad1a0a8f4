"""Each figure and text of the product, as a function of a scenario."""

from collections.abc import Iterable
from importlib import import_module

import numpy as np

from ..bounds.catalogue import BOUNDS
from ..figures.description import BarChart, DotChart, Figure, LineChart
from ..needs import sweep_jobs
from ..scenario import Scenario
from ..workload import Workload
from .view import View


def view_of(scenario: Scenario) -> View:
    """A page's module is named after it, and is imported only when it is needed."""
    view: View = import_module(f".{scenario.page}", __name__).VIEWS[scenario.figure]
    return view


def figure(scenario: Scenario) -> Figure:
    """The description of the figure that `scenario.figure` names."""
    return view_of(scenario).draw(scenario)


def question_of(scenario: Scenario) -> str:
    return view_of(scenario).question or scenario.settings.question


def controls_of(scenario: Scenario) -> tuple[str, ...]:
    """Those to present with."""
    if scenario["controls"] is not None:
        return scenario.controls
    own = view_of(scenario).controls
    return own(scenario) if own else scenario.settings.swept[:2]


def workload(scenarios: Iterable[Scenario], frames: bool = False) -> Workload:
    """What their figures, and with `frames` their live sliders, still need."""
    return Workload.of(
        job
        for scenario in scenarios
        for job in (
            sweep_jobs(scenario, frames=True)
            if frames and view_of(scenario).sweeps and scenario.drag != "none"
            else view_of(scenario).needs(scenario)
        )
    )


def bounds_shown(scenario: Scenario) -> list[str]:
    """The ids of the bounds that its figure really draws."""
    if listed := view_of(scenario).bounds:
        return list(listed(scenario))
    match figure(scenario):
        case LineChart(lines=lines):
            ids = [line.id for line in lines if not np.isnan(line.y).all()]
        case BarChart(ids=rows) | DotChart(ids=rows):
            ids = list(rows)
        case _:
            ids = []
    return [id for id in dict.fromkeys(ids) if id in BOUNDS]
