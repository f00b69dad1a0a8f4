"""Whole figures as payloads, the JSON that `assets/chart/chart.js` draws.

`chart_payload` in `figures/screen/browser.py` gives a still figure. This module adds the frames
(the curves at each position) of a slider that belongs to the figure itself, as on the Gibbs page.
It also keeps the dashboard's payloads in a cache that all visitors share.
"""

import json
from dataclasses import dataclass, replace

import numpy as np

from ..figures.description import Figure, LineChart, Slider
from ..figures.screen.browser import chart_payload
from ..figures.screen.renderer import plotly_spec
from ..figures.screen.spec import Spec
from ..scenario import Scenario
from ..support.arrays import Floats
from ..support.memo import memo
from ..support.wording import exact
from ..topics.lookup import explain, workload
from ..topics.model.view import ExplainedFigure
from .encoding import Frames, Indexed, encoded


@dataclass(frozen=True)
class Shown:
    """A scenario's figure with its takeaway, notes and table, and the figure's payload as JSON."""

    explained: ExplainedFigure
    payload: bytes


@memo(size=128)
def shown_of(scenario: Scenario) -> Shown:
    """Return all that the dashboard shows of the scenario's figure. The result is cached."""
    explained = explain(scenario)
    return Shown(explained, json.dumps(payload_of(explained.figure)).encode())


def is_ready(scenario: Scenario) -> bool:
    """Return whether the scenario's figure can be shown without any slow work."""
    return shown_of.holds(scenario) or not workload(scenario).computations


def payload_of(figure: Figure) -> Spec:
    """Return the figure's payload, with its slider and that slider's frames if it has one."""
    if not isinstance(figure, LineChart) or not figure.slider:
        return chart_payload(figure)
    slider = figure.slider
    return chart_payload(figure) | {
        "slider": {
            "name": slider.name,
            "label": slider.label,
            "current": slider.current,
            "text": exact(slider.current),
            "texts": [exact(value) for value in slider.values],
            # An exported file stays on a frame for good, so its numbers keep all their digits.
            "frames": encoded(_frames_of(slider), exact=True),
        }
    }


def with_shown_legend(figure: Figure) -> Figure:
    """Return the figure with only its drawn curves in the legend, for a page with no server."""
    if not isinstance(figure, LineChart):
        return figure
    return replace(figure, legend=tuple(entry for entry in figure.legend if entry.shown))


def _frames_of(slider: Slider) -> Frames:
    """Return a slider's frames, by drawing its chart at each value. Faint lines never move."""
    specs = [plotly_spec(replace(chart, faint=(), key=())) for chart in slider.frames()]
    traces = [{trace["uid"]: trace for trace in spec["data"]} for spec in specs]

    def stacked(key: str) -> dict[str, Floats]:
        return {id: np.array([each[id][key] for each in traces], dtype=float) for id in ids}

    def marks(layout: Spec) -> Spec:
        texts = [text for text in layout["annotations"] if text["name"] in ("rule", "region")]
        return {"shapes": layout["shapes"], "annotations": texts}

    # A curve has no band of error at a value where it does not apply. Such a band stays still.
    ids = [id for id in traces[0] if all(id in each for each in traces)]
    x = stacked("x")
    return Frames(
        {slider.name: slider.values},
        x[ids[0]][0] if ids else np.empty(0),
        heights=stacked("y"),
        other_x=x,
        labels={id: Indexed.of([each[id]["name"] for each in traces]) for id in ids},
        marks=Indexed.of([marks(spec["layout"]) for spec in specs]),
    )
