"""Each figure and text of the product, as a function of a scenario."""

from collections.abc import Callable

from ..figures.description import Figure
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
