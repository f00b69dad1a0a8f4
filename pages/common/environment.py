"""Controls for the Bernoulli environment and its priors."""

from collections.abc import Collection

import streamlit as st

from core.evaluation import current_value
from core.presets import PRESETS, matching_preset
from core.scenario import Scenario
from core.views import figure
from core.views.promises import KL_VALUES, is_what_if

from . import controls, task_editor
from .binding import bind_choice, bind_menu
from .chart import chart
from .export import export_button
from .state import PageState

_OWN = "own"


def preset_menu(state: PageState) -> None:
    current = matching_preset(state.scenario) or _OWN

    def choose(id: str) -> None:
        changes = PRESETS[id].changes if id in PRESETS else {}
        view = PRESETS[id].view if id in PRESETS and state.scenario.page != "compare" else ()
        state.change(**{name: value for name, value in changes.items() if name not in view})

    st.selectbox(
        "Environment",
        format_func=lambda id: PRESETS[id].label if id in PRESETS else "Your own tasks",
        **bind_menu(
            state, "preset", current, choose, [*PRESETS, _OWN] if current == _OWN else list(PRESETS)
        ),
    )


def task_controls(state: PageState) -> None:
    pictured = Scenario(
        figure="environment", probs=state.scenario.probs, means=state.scenario.means
    )
    chart(state, figure(pictured), "tasks", "130px")
    export_button(state, pictured, "tasks", "Export this picture", "tertiary")
    # A switch, not an expander, whose border would leave the table too little width.
    if st.toggle("Change the tasks", key=state.key("fold-tasks"), on_change=state.touch):
        task_editor.render(state)


def prior_controls(state: PageState) -> None:
    controls.switch(state, "prior")
    if state.scenario.prior == "learned":
        controls.slider(state, "concentration")


def setting_controls(state: PageState, without: Collection[str] = ()) -> None:
    """The sidebar of the pages that share their setting with `/`."""
    preset_menu(state)
    for name in ("n", "m", "delta", "c1", "c2", "alpha"):
        if name not in without:
            controls.slider(state, name)
    prior_controls(state)
    if "bounds" not in without:
        controls.checklist(state, "bounds")
    controls.typing_switch(state)
    task_controls(state)


def kl_controls(state: PageState) -> None:
    scenario = state.scenario

    def set_mode(mode: str) -> None:
        held = {name: f"{current_value(state.scenario, name):.3g}" for name in KL_VALUES}
        state.change(**(held if mode == "What-if" else dict.fromkeys(KL_VALUES)))

    st.segmented_control(
        "KL values",
        options=["Computed", "What-if"],
        required=True,
        help="Computed: the learner's own, from the prior. What-if: set by hand, and no guarantee "
        "for this learner. Moving a KL slider makes it a what-if.",
        **bind_choice(
            state, "kl-mode", "What-if" if is_what_if(scenario) else "Computed", set_mode
        ),
    )
    if any(scenario[name] is None for name in KL_VALUES):
        prior_controls(state)
    for name in KL_VALUES:
        controls.slider(state, name)
