"""`/classification`."""

import streamlit as st

from metabounds.core.bounds.pac_bayes import CATONI
from metabounds.core.topics.classification import TOPIC
from metabounds.core.topics.classification.experiment import run, swept_settings
from metabounds.core.topics.classification.parameters import META_LEARNERS, METHODS
from metabounds.core.topics.classification.tabs import (
    FRESH_TAB,
    TRAINING_TAB,
    deciding_names,
    explained_figures,
)

from .layouts import training_page
from .state.training_session import shown_tab
from .sync.page_state import PageState
from .widgets import controls, details

_TRAINER = training_page.Trainer(
    train=run, explained_figures=explained_figures, deciding_names=deciding_names
)
_NO_SWEEP = "none"


def render() -> None:
    training_page.render(TOPIC.id, _sidebar, _TRAINER, below=_explanation)


def _sidebar(state: PageState) -> None:
    scenario = state.scenario
    controls.checklist(state, "methods")
    _sweep(state)
    swept = scenario.sweep.name if scenario.sweep else ""
    for name in ("swaps", "n", "m", "test_m", "fresh_tasks"):
        if name != swept:
            controls.slider(state, name)
    if shown_tab(TOPIC.id) == TRAINING_TAB:
        controls.switch(state, "curves_from")
        _method_menu(state, [id for id in scenario.methods if id in META_LEARNERS], -1)
    elif shown_tab(TOPIC.id) == FRESH_TAB:
        _method_menu(state, list(scenario.methods), 0)
    with controls.folded(state, "Certificates and new tasks", "certificates") as section:
        if section.open:
            constants = ("c1", "c2") if CATONI.id in scenario.methods else ()
            controls.sliders(
                state, ("delta", *constants, "test_tasks", "error_draws", "adapt_steps")
            )
            controls.text_box(state, "kl_weights")
    with controls.folded(state, "Network and training", "network") as section:
        if section.open:
            controls.text_box(state, "hidden")
            controls.sliders(state, ("side", "log_variance", "steps", "batch", "learning_rate"))
            inner = ("inner_steps", "inner_rate") if "maml" in scenario.methods else ()
            controls.sliders(state, (*inner, "seed", "seeds"))


def _sweep(state: PageState) -> None:
    scenario = state.scenario

    def choose(name: str) -> None:
        state.change(sweep=None if name == _NO_SWEEP else name)

    options = {name: name for name in (_NO_SWEEP, *scenario.sliders)}
    swept, hint = (
        scenario.sweep.name if scenario.sweep else _NO_SWEEP,
        scenario.parameters["sweep"].help,
    )
    controls.choose(
        st.segmented_control, state, "swept", "Sweep", options, swept, choose, help=hint
    )
    if scenario.sweep:
        values = ",".join(map(str, swept_settings(scenario)))
        controls.text_box(state, "sweep", "Values", f"{scenario.sweep.name}={values}")


def _method_menu(state: PageState, methods: list[str], usual: int) -> None:
    """`usual` is the place of the method that is drawn if the scenario's is not among them."""
    scenario = state.scenario
    if len(methods) > 1:
        parameter = scenario.parameters["curves_of"]
        shown = scenario.curves_of if scenario.curves_of in methods else methods[usual]
        options, apply = {id: METHODS[id] for id in methods}, controls.setter(state, "curves_of")
        controls.choose(
            st.selectbox,
            state,
            "curves_of",
            parameter.label,
            options,
            shown,
            apply,
            help=parameter.help,
        )


def _explanation(state: PageState) -> None:
    details.explanation(state, "The methods and the certificates, explained", "terms")
