"""Each figure and text of the product, as a function of a scenario."""

from collections.abc import Callable

import numpy as np

from ..bounds.catalogue import BOUNDS
from ..figures.description import BarChart, Figure, HeatMap, LineChart
from ..scenario import Scenario
from .catoni_plane import catoni_plane
from .curves import curves
from .parts import parts
from .tasks import tasks

_VIEWS: dict[str, Callable[[Scenario], Figure]] = {
    "curves": curves,
    "parts": parts,
    "plane": catoni_plane,
    "environment": tasks,
}


def figure(scenario: Scenario) -> Figure:
    """The description of the figure that `scenario.figure` names."""
    return _VIEWS[scenario.figure](scenario)


def bounds_shown(scenario: Scenario) -> list[str]:
    """The ids of the bounds that its figure really draws."""
    match figure(scenario):
        case LineChart(lines=lines):
            ids = [line.id for line in lines if not np.isnan(line.y).all()]
        case BarChart(ids=rows):
            ids = list(rows)
        case HeatMap(colours=colours):
            ids = [colours.name]
        case _:
            ids = []
    return [id for id in ids if id in BOUNDS]
