"""The front page, `/`, which draws the bounds against the true loss of a learning problem.

`core/topics/compare/` declares its figures, and `figures_page.render_curves` lays them out. This
module adds the sidebar, the statement of the problem, and links to the other pages. The scenario is
the checked values of the page's parameters. Its KL values are None while they are computed from the
problem, and numbers once the user sets them by hand. To keep the sliders quick, a move redraws only
the regions that show numbers, unless it changes the page's `_outline`.
"""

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
    """Draw the page."""
    state = PageState.open(TOPIC.id)
    if not state.scenario.present:
        expect_moves(lambda: _outline(state))
    figures_page.render_curves(state, _sidebar, _statement, ending=_links_to_other_pages)


def _outline(state: PageState) -> Hashable:
    """Return a key that changes whenever the sidebar must be rebuilt after a slider's move.

    Return None if the whole page must run anyway, to show a message or to do slow work.
    """
    scenario = state.scenario
    if state.refusals or state.notices or scenario.notices or not is_ready(scenario):
        return None
    others = [scenario[name] for name in scenario.parameters if name not in scenario.sliders]
    return *others, matching_preset(scenario), *(scenario[name] is None for name in KL_VALUES)


def _sidebar(state: PageState) -> None:
    """Draw the presets, the sliders, the priors and the table of tasks.

    The priors act only through the KL values, so they are left out once all of those are set by
    hand.
    """
    problem_controls.preset_menu(state)
    draw_sliders(state, "sliders", lambda: _sliders(state))
    if any(state.scenario[name] is None for name in KL_VALUES):
        problem_controls.prior_controls(state)
    problem_controls.task_controls(state, with_picture=False, with_shape=False)


def _sliders(state: PageState) -> list[Slider]:
    """Return the sidebar's sliders, in groups whose headings say which curves they move."""

    def sliders(*names: str) -> list[Slider]:
        return [slider_of(state, name) for name in names]

    def group_moving(family: str, *names: str) -> dict[str, list[Slider]]:
        """Return a heading with its sliders, which move a family and perhaps a user's bound."""
        moves_user_bound = any(bound.is_claimed and bound.may_read & set(names) for bound in chosen)
        return {f"{family} {'and yours' if moves_user_bound else 'only'}": sliders(*names)}

    chosen = [bounds_of(state.scenario)[id] for id in state.scenario.bounds]
    allows_dependence = any(bound.allows_dependence for bound in chosen)
    # A simulated KL value is unknown until the figure is computed, so a slider could not show it.
    kl_names = [
        name
        for name in KL_VALUES
        if state.scenario[name] is not None or not is_simulated(state.scenario)
    ]
    groups = {
        "The tasks: move everything": shape_sliders(state),
        "The learner: moves everything": sliders("n", "m", *posed_problem(state.scenario).sliders),
        **group_moving("PAC-Bayes bounds", "delta", *kl_names),
        **group_moving("Catoni", "c1", "c2"),
        **(group_moving("Chromatic", *CHI_VALUES) if allows_dependence else {}),
    }
    # Only the first slider of each group carries the heading.
    return [
        replace(slider, heading="" if place else heading)
        for heading, group in groups.items()
        for place, slider in enumerate(group)
    ]


def _statement(state: PageState, tools: Section) -> None:
    """Draw the problem's statement and the curves' `tools`, beside a picture of the tasks."""
    with st.container(horizontal=True, gap="small", key="statement"):
        with st.container(gap="xsmall"):
            st.markdown(literal(posed_problem(state.scenario).statement))
            tools(state)
        if not is_simulated(state.scenario):
            with st.container(width=250):
                following(lambda: problem_controls.task_picture(state, "104px"))


def _links_to_other_pages(state: PageState) -> None:
    """Draw a link to each other page, named by the question that it answers."""
    st.header("What else can I ask?")
    with st.container(key="onward", gap=None):
        for topic in TOPICS.values():
            if topic is not TOPIC and MENU in st.session_state:
                st.page_link(
                    st.session_state[MENU][topic.id], label=f"{topic.question} → **{topic.name}**"
                )
