"""The chart component. Unlike `st.plotly_chart`, it keeps its zoom and reports it."""

import json
from typing import Any

from metabounds.core.figures.description import Figure, LineChart
from metabounds.core.live.payloads import payload_of

from ..routes.scripts import PLOTLY_PATH
from ..sync.following import redraw_all
from ..sync.page_state import PageState, open_on_compare
from .component import live_context, mount


def chart(
    state: PageState, figure: Figure, name: str, height: str, payload: bytes = b"", **layout: object
) -> None:
    """`height` is a CSS length, and `payload` the figure's JSON if that is at hand. `layout` holds
    further options of `assets/chart/chart.js`. With `live`, the chart follows the sliders."""
    scenario = state.scenario

    def apply(reported: dict[str, Any]) -> None:
        if "cell" in reported:
            across, up = reported["cell"]
            open_on_compare(state, **{figure.x.name: across, scenario.map_y: up})
            return
        slider = figure.slider if isinstance(figure, LineChart) else None
        listed = (
            {entry.parameter for entry in figure.legend} if isinstance(figure, LineChart) else ()
        )
        expected = ("xrange", "yrange", *listed, slider.name if slider else "")
        state.change(**{name: reported[name] for name in expected if name in reported})
        redraw_all()

    zoomed = isinstance(figure, LineChart) and bool(scenario.xrange or scenario.yrange)
    options = {"height": height, "zoomed": zoomed, "plotly": PLOTLY_PATH} | layout
    lines = (json.dumps(live_context(scenario)), json.dumps(options))
    payload = payload or json.dumps(payload_of(figure)).encode()
    mount("chart", state.key(f"chart-{name}"), "\n".join((*lines, "")).encode() + payload, apply)
