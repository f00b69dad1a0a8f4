"""Presentation mode: the figure fills the screen, with only the chosen controls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import streamlit as st

from metabounds.core.scenario.setting import shared_names
from metabounds.core.scenario.typed_bound import OWN_BOUND
from metabounds.core.support.assets import ASSETS, asset_text
from metabounds.core.support.parameters import Choice, Number
from metabounds.core.topics.lookup import controls_of, question_of, view_of
from metabounds.core.topics.model.view import ExplainedFigure

from ..streamlit_internals import WHOLE_PAGE
from ..sync.page_state import PageState
from ..sync.visit import Tab, this_visit
from ..widgets import controls, problem_controls, typed_bound
from ..widgets.add_to_lesson import cannot_add
from ..widgets.export import export_button
from ..widgets.figure_block import figure_block, show_explained
from ..widgets.share import share_button

LAYOUT: dict[str, Any] = {"fill": WHOLE_PAGE, "large": True}
EXIT_KEYS = {"escape": "exit-presentation"}


@dataclass(frozen=True)
class Uploaded:
    """The figure of a user's file, which no scenario holds."""

    label: str
    question: str
    explained: Callable[[], ExplainedFigure | None]  # None while it waits for Compute
    controls: Sequence[str]  # those of the page's that move it


Uploads = Callable[[PageState], Mapping[str, Uploaded]]


@dataclass(frozen=True)
class _Chosen:
    """Which upload is presented. It is kept with the uploads, to outlive a reload as they do."""

    page: str
    id: str
    name: str = ""
    size: int = 0

    def handed_to(self, tab: Tab) -> Self:
        return self


def render(state: PageState, uploads: Mapping[str, Uploaded]) -> None:
    st.html(ASSETS / "present.css")
    listen_for(EXIT_KEYS)
    chosen = this_visit().tab.work.get(f"presented {state.page}")
    if isinstance(chosen, _Chosen) and chosen.id in uploads:
        _upload(state, uploads, chosen.id)
    else:
        _own_figure(state, uploads)


def _own_figure(state: PageState, uploads: Mapping[str, Uploaded]) -> None:
    scenario = state.scenario
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"):
        st.title(question_of(scenario))
        _upload_menu(state, uploads, "")
        if view_of(scenario).sweeps:
            controls.pin_buttons(state)
        with st.popover("Controls", key=state.key("choose"), on_change=state.touch) as chooser:
            if chooser.open:
                controls.checklist(state, "controls", controls_of(scenario))
                controls.menu(state, "figure")
        share_button(state)
        export_button(state, scenario, "top")
        present_button(state)
    state.show_messages()
    fixed = "bounds" not in controls_of(scenario)
    answer = "caption" in controls_of(scenario)
    figure_block(state, "60vh", answer, notes=False, fixedBounds=fixed, **LAYOUT)
    control_row(state)


def _upload(state: PageState, uploads: Mapping[str, Uploaded], id: str) -> None:
    toolbar = st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar"
    )
    with toolbar:
        st.title(uploads[id].question)
        _upload_menu(state, uploads, id)
        exporting = st.container(width="content")
        present_button(state)
    state.show_messages()
    if explained := uploads[id].explained():
        with exporting:
            export_button(state, explained, "top")
        show_explained(state, replace(explained, notes=()), id, "60vh", **LAYOUT)
        control_row(state, uploads[id].controls)


def _upload_menu(state: PageState, uploads: Mapping[str, Uploaded], id: str) -> None:
    if uploads:
        labels = {"": "The page's figure"} | {id: each.label for id, each in uploads.items()}
        apply = partial(_present, state)
        controls.choose(
            st.segmented_control, state, "presented", "Figure", labels, id, apply, False
        )


def _present(state: PageState, id: str) -> None:
    this_visit().tab.work[f"presented {state.page}"] = _Chosen(state.page, id)
    state.change(present=True)


def upload_buttons(state: PageState, explained: ExplainedFigure, id: str) -> None:
    """Beside an upload's figure. `id` is its key among the page's `Uploads`."""
    cannot_add(state.key(f"add-{id}"))
    st.button("Present", key=state.key(f"present-{id}"), on_click=_present, args=(state, id))
    export_button(state, explained, id)


def present_button(state: PageState) -> None:
    presenting = state.scenario.present
    st.button(
        "Exit" if presenting else "Present",
        key="exit-presentation" if presenting else "present",
        help="While presenting, F switches to the full screen and Esc exits.",
        on_click=lambda: state.change(present=False) if presenting else _present(state, ""),
    )


def control_row(state: PageState, names: Sequence[str] | None = None) -> None:
    """By default, the controls that the scenario chooses."""
    if names is None:
        names = [state.scenario.get("drag", "none"), *controls_of(state.scenario)]
    with st.container(horizontal=True, vertical_alignment="bottom", key="control-row"):
        _controls(state, names)


def _controls(state: PageState, names: Sequence[str]) -> None:
    scenario = state.scenario
    for name in dict.fromkeys(names):
        kind = scenario.parameters.get(name)
        if name == "preset":
            problem_controls.preset_menu(state)
        elif kind is OWN_BOUND:
            typed_bound.formula_box(state, with_help=True)
        elif name == "sweep":
            controls.sweep_menu(state)
        elif name == "show" or (isinstance(kind, Choice) and name in shared_names(scenario)):
            controls.switch(state, name, labelled=name != "show")
        elif isinstance(kind, Choice):
            controls.menu(state, name)
        elif isinstance(kind, Number):  # the legend and the line come with the figure
            controls.slider(state, name)


def listen_for(keys: Mapping[str, str]) -> None:
    """`keys` maps a key's name in the browser, in lower case, to the `key` of its button."""
    st.components.v2.component("keys", js=asset_text("keys.js"))(data=dict(keys), key="keys")
