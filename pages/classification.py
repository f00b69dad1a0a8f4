"""`/classification`."""

import streamlit as st

from core.assets import asset_text
from core.learning.classification.experiment import RUN, settings_of
from core.page_settings.classification import METHODS, OBJECTIVE_LABELS
from core.views.classification import panels

from .common import controls, training
from .common.binding import bind_choice, bind_menu
from .common.state import PageState
from .common.training_session import shown_tab

_PAGE = "classification"
_TRAINER = training.Trainer(function=RUN, panels=panels.panels, setting=panels.setting)
_NO_SWEEP = "none"


def render() -> None:
    training.render(_PAGE, _sidebar, _TRAINER, below=_explanation)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    controls.checklist(state, "methods")
    _sweep(state)
    swept = scenario.sweep.name if scenario.sweep else ""
    for name in ("swaps", "n", "m", "test_m"):
        if name != swept:
            controls.slider(state, name)
    if shown_tab(_PAGE) == panels.TRAINING_TAB:
        _curve_controls(state)
    controls.typing_switch(state)
    with controls.folded(state, "Certificates and new tasks", "certificates") as section:
        if section.open:
            constants = ("c1", "c2") if "catoni" in scenario.methods else ()
            for name in ("delta", *constants, "test_tasks", "error_draws", "adapt_steps"):
                controls.slider(state, name)
            controls.text_box(state, "kl_weights")
    with controls.folded(state, "Network and training", "network") as section:
        if section.open:
            controls.text_box(state, "hidden")
            for name in ("side", "log_variance", "steps", "batch", "learning_rate"):
                controls.slider(state, name)
            for name in ("seed", "seeds"):
                controls.slider(state, name)


def _sweep(state: PageState) -> None:
    scenario = state.scenario

    def choose(name: str) -> None:
        state.change(sweep=None if name == _NO_SWEEP else name)

    st.segmented_control(
        "Sweep",
        [_NO_SWEEP, *scenario.settings.swept],
        required=True,
        help=scenario.parameters["sweep"].help,
        **bind_choice(state, "swept", scenario.sweep.name if scenario.sweep else _NO_SWEEP, choose),
    )
    if scenario.sweep:
        values = ",".join(map(str, settings_of(scenario)))
        controls.text_box(state, "sweep", "Values", f"{scenario.sweep.name}={values}")


def _curve_controls(state: PageState) -> None:
    scenario = state.scenario
    controls.switch(state, "curves_from")
    trained = [method for method in scenario.methods if method in OBJECTIVE_LABELS]
    if len(trained) > 1:
        parameter = scenario.parameters["curves_of"]
        shown = scenario.curves_of if scenario.curves_of in trained else trained[-1]
        st.selectbox(
            parameter.label,
            format_func=METHODS.__getitem__,
            help=parameter.help,
            **bind_menu(state, "curves_of", shown, lambda id: state.change(curves_of=id), trained),
        )


def _explanation(state: PageState) -> None:
    with controls.folded(state, "The methods and the two bounds, explained", "terms") as section:
        if section.open:
            st.markdown(asset_text("notation/classification.md"))
