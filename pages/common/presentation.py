"""Presentation mode: the figure fills the screen, with only the chosen controls."""

from collections.abc import Mapping

import streamlit as st

from core.assets import ASSETS, asset_text
from core.parameters import Choice
from core.views import controls_of, question_of, view_of

from . import controls, environment
from .export import export_button
from .figure_block import figure_block
from .share import share_button
from .state import PageState

_WHOLE_PAGE = '[data-testid="stMainBlockContainer"]'
EXIT_KEYS = {"Escape": "exit-presentation"}


def render(state: PageState) -> None:
    scenario = state.scenario
    st.html(ASSETS / "present.css")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(question_of(scenario))
        if sweeps := view_of(scenario).sweeps:
            controls.pin_buttons(state)
        with st.popover("Controls", key=state.key("choose"), on_change=state.touch) as chooser:
            if chooser.open:
                controls.checklist(state, "controls", controls_of(scenario))
                controls.menu(state, "figure")
                if sweeps:
                    controls.drag_menu(state)
        share_button(state)
        export_button(state, scenario, "top")
        present_button(state)
    state.show_messages()
    fixed = "bounds" not in controls_of(scenario)
    figure_block(
        state,
        "60vh",
        "caption" in controls_of(scenario),
        notes=False,
        fill=_WHOLE_PAGE,
        large=True,
        fixedBounds=fixed,
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        chosen_controls(state)
    listen_for(EXIT_KEYS)


def present_button(state: PageState) -> None:
    presenting = state.scenario.present
    st.button(
        "Exit" if presenting else "Present",
        key="exit-presentation" if presenting else "present",
        help="While presenting, F switches to the full screen and Esc exits.",
        on_click=lambda: state.change(present=not presenting),
    )


def chosen_controls(state: PageState) -> None:
    for name in controls_of(state.scenario):
        if name == "preset":
            environment.preset_menu(state)
        elif name == "sweep":
            controls.sweep_menu(state)
        elif name in ("prior", "show"):
            controls.switch(state, name, labelled=name == "prior")
        elif isinstance(state.scenario.parameters.get(name), Choice):
            controls.menu(state, name)
        elif name not in ("bounds", "caption", state.scenario.drag):  # those come with the figure
            controls.slider(state, name)


def listen_for(keys: Mapping[str, str]) -> None:
    """`keys` maps a key's name in the browser to the `key` of the button that it presses."""
    st.components.v2.component("keys", js=asset_text("keys.js"))(data=dict(keys), key="keys")
