"""The folded end of the sidebar: axes, presenting, and scenario files."""

import streamlit as st

from metabounds.core.files.scenario_file import scenario_json, scenario_values
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError
from metabounds.core.topics.lookup import controls_of, view_of

from ..sync.page_state import PageState, open_page
from . import controls
from .file_transfer import download_button, file_drop, send


def render(state: PageState, with_figure_menu: bool = True) -> None:
    scenario = state.scenario
    with controls.folded(state, "Title, axes and presenting", "view") as section:
        if section.open:
            controls.text_box(state, "title")
            if with_figure_menu:
                controls.menu(state, "figure")
            if view_of(scenario).sweeps:
                controls.text_box(state, "sweep", "Sweep", str(scenario.x_sweep))
                controls.slider(state, "points")
                controls.menu(state, "drag")
                for name in ("xscale", "yscale"):
                    controls.switch(state, name)
                for name in ("xrange", "yrange"):
                    controls.text_box(state, name)
            controls.checklist(state, "controls", controls_of(scenario))
    with controls.folded(state, "Save or open a scenario", "file") as section:
        if section.open:
            download_button("Save this scenario", "scenario.json", "sidebar", state.touch)
            send("scenario.json", lambda: scenario_json(scenario).encode(), "sidebar")
            scenario_uploader(state)
    st.button("Reset all", on_click=lambda: state.load(Scenario(page=state.page)))


def scenario_uploader(state: PageState) -> None:
    def open_file(name: str, content: bytes) -> None:
        try:
            scenario = Scenario(**scenario_values(content))
        except InputError as error:
            state.refuse(f"{name}: {error}")
            return
        open_page(scenario)

    file_drop(state, "scenario-file", "Open a scenario file (JSON)", open_file)
