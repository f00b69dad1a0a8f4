"""The box for a typed bound. It is folded away until there is a formula."""

import streamlit as st

from metabounds.core.bounds.user import PLAIN_INPUTS, TERM_INPUTS, TYPED_ID, USER_GUARANTEE
from metabounds.core.bounds.user.formula import EXAMPLE, FUNCTIONS
from metabounds.core.scenario import Scenario, problem_of
from metabounds.core.scenario.typed_bound import OWN_BOUND
from metabounds.core.topics import coverage
from metabounds.core.topics.model.quotes import typed_names_in_latex, typeset

from ..markdown import literal
from ..sync.binding import bind
from ..sync.page_state import PageState, open_with_typed
from . import controls
from .refusals import attempt, refusal_of

_BOX = f"{TYPED_ID}-text"


def section(state: PageState) -> None:
    scenario = state.scenario
    if TYPED_ID not in scenario.parameters:
        return
    is_in_use = bool(scenario.own_bound)
    with controls.folded(state, "Type a bound of your own", TYPED_ID, is_in_use) as fold:
        if not fold.open:
            return
        formula_box(state)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.switch(state, USER_GUARANTEE.name)
            if is_in_use and scenario.page != coverage.TOPIC.id:
                st.button(
                    "Test it on Coverage", on_click=open_with_typed, args=(state, coverage.TOPIC.id)
                )
            if not is_in_use and not _has_mistake(state):
                st.button("Start from an example", on_click=_apply, args=(state, EXAMPLE))
        st.caption(_vocabulary(scenario))


def formula_box(state: PageState, with_help: bool = False) -> None:
    """The text, and under it either the mistake in it or the formula typeset."""
    scenario, refusal = state.scenario, refusal_of(state, state.key(_BOX), TYPED_ID)
    text = refusal.typed if refusal else scenario.own_bound or ""
    with st.container(key="own-formula", gap="xsmall", width="stretch"):
        st.text_input(
            f"{OWN_BOUND.label}, for the whole bound on the loss",
            placeholder="train_loss + sqrt(kl_env / n)",
            help=_vocabulary(scenario) if with_help else None,
            autocomplete="off",
            **bind(state, _BOX, text, lambda typed: _apply(state, typed)),
        )
        if refusal:
            st.error(literal(refusal.message))
        elif scenario.own_bound:
            st.latex(typeset(scenario))


def _has_mistake(state: PageState) -> bool:
    return refusal_of(state, state.key(_BOX), TYPED_ID) is not None


def _apply(state: PageState, typed: str) -> None:
    def change() -> None:
        now = state.scenario
        was_hidden = typed.strip() and now.own_bound and TYPED_ID not in now.bounds
        state.change(own_bound=typed, **{"bounds": [*now.bounds, TYPED_ID]} if was_hidden else {})

    attempt(state, state.key(_BOX), typed, {TYPED_ID: OWN_BOUND.label}, change)


def _vocabulary(scenario: Scenario) -> str:
    symbols = typed_names_in_latex()
    inputs = (f"`{x}`" + f" (${symbols[x]}$)" * (symbols[x] != x) for x in PLAIN_INPUTS)
    lines = [f"**Inputs:** {', '.join(inputs)}"]
    if problem_of(scenario):
        lines.append(f"**The problem's terms:** {', '.join(f'`{x}`' for x in TERM_INPUTS)}")
    functions = ", ".join(f"`{name}`" for name in FUNCTIONS)
    lines.append(f"**Operations:** `+ - * / ^`, {functions}. Logarithms are natural.")
    return "  \n".join(lines)
