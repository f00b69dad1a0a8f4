"""A scenario's figure as the dashboard shows it, kept for all visitors."""

import json
from dataclasses import dataclass, replace

from ...figures.description import LineChart
from ...figures.screen.browser import chart_payload
from ...scenario import Scenario
from ...support.memo import memo
from .exhibit import Exhibit
from .lookup import exhibit_of, view_of, workload


@dataclass(frozen=True)
class Shown:
    exhibit: Exhibit
    payload: bytes  # the JSON that `assets/chart/` draws


@memo(size=128)
def shown_of(scenario: Scenario) -> Shown:
    exhibit = exhibit_of(scenario)
    drawn = exhibit.figure
    if isinstance(drawn, LineChart) and view_of(scenario).sweeps:
        drawn = replace(drawn, slider=None)  # it is for the HTML export: the page has its own
    return Shown(exhibit, json.dumps(chart_payload(drawn)).encode())


def is_ready(scenario: Scenario) -> bool:
    """Whether its figure needs no slow work."""
    return shown_of.holds(scenario) or not workload(scenario).computations
