"""`/`: the bounds against the true loss."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from metabounds.core.bounds.parameters import CHI_VALUES, KL_VALUES
from metabounds.core.live.payloads import is_ready
from metabounds.core.scenario import bounds_of, is_simulated, posed_problem
from metabounds.core.topics.compare import TOPIC
from metabounds.core.topics.lookup import TOPICS, matching_preset

from .layouts import figures_page
from .layouts.figures_page import Section
from .markdown import literal
from .sync.following import expect_moves, following
from .sync.page_state import MENU, PageState
from .widgets import problem_controls
from .widgets.sliders import Slider, draw_sliders, shape_sliders, slider_of


def render() -> None:
    state = PageState.open(TOPIC.id)
    if not state.scenario.present:
        expect_moves(lambda: _outline(state))
    figures_page.render_curves(state, _sidebar, _statement, ending=_onward)


def _outline(state: PageState) -> Hashable:
    """What decides the controls around the sliders. Messages and slow work need the whole page."""
    scenario = state.scenario
    if state.refusals or state.notices or scenario.notices or not is_ready(scenario):
        return None
    others = [scenario[name] for name in scenario.parameters if name not in scenario.sliders]
    return *others, matching_preset(scenario), *(scenario[name] is None for name in KL_VALUES)


def _sidebar(state: PageState) -> None:
    problem_controls.preset_menu(state)
    draw_sliders(state, "sliders", lambda: _sliders(state))
    if any(state.scenario[name] is None for name in KL_VALUES):
        problem_controls.prior_controls(state)
    problem_controls.task_controls(state, with_picture=False, with_shape=False)


def _sliders(state: PageState) -> list[Slider]:
    def sliders(*names: str) -> list[Slider]:
        return [slider_of(state, name) for name in names]

    def moving(bounds: str, *names: str) -> dict[str, list[Slider]]:
        moves_own = any(x.is_claimed and x.may_read & {*names} for x in chosen)
        return {f"{bounds} {'and yours' if moves_own else 'only'}": sliders(*names)}

    chosen = [bounds_of(state.scenario)[id] for id in state.scenario.bounds]
    dependent = any(bound.allows_dependence for bound in chosen)
    # A simulated KL value is not there before the figure is, so it gets no slider to rest on.
    kls = [
        x for x in KL_VALUES if state.scenario[x] is not None or not is_simulated(state.scenario)
    ]
    groups = {
        "The tasks: move everything": shape_sliders(state),
        "The learner: moves everything": sliders("n", "m", *posed_problem(state.scenario).sliders),
        **moving("PAC-Bayes bounds", "delta", *kls),
        **moving("Catoni", "c1", "c2"),
        **(moving("Chromatic", *CHI_VALUES) if dependent else {}),
    }
    return [
        replace(slider, heading="" if place else heading)
        for heading, group in groups.items()
        for place, slider in enumerate(group)
    ]


def _statement(state: PageState, tools: Section) -> None:
    with st.container(horizontal=True, gap="small", key="statement"):
        with st.container(gap="xsmall"):
            st.markdown(literal(posed_problem(state.scenario).statement))
            tools(state)
        if not is_simulated(state.scenario):
            with st.container(width=250):
                following(lambda: problem_controls.task_picture(state, "104px"))


def _onward(state: PageState) -> None:
    st.header("What else can I ask?")
    with st.container(key="onward", gap=None):
        for topic in TOPICS.values():
            if topic is not TOPIC and MENU in st.session_state:
                st.page_link(
                    st.session_state[MENU][topic.id], label=f"{topic.question} → **{topic.name}**"
                )
