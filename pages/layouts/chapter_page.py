"""The other chapters of `/formulas`. Each takes the whole page, so the rest costs nothing."""

from functools import partial

import streamlit as st

from metabounds.core.readers.typed import as_typed
from metabounds.core.support.errors import InputError
from metabounds.core.support.parameters import Choice
from metabounds.core.support.wording import exact
from metabounds.core.topics.formulas.gaussians import calculated_kl
from metabounds.core.topics.formulas.parameters import CHAPTERS, GAUSSIAN_LISTS, Chapter, chapter_of

from ..markdown import literal
from ..sync.page_state import PageState
from ..widgets import controls, details, view_controls
from ..widgets.figure_block import figure_block
from ..widgets.refusals import labelled
from . import figures_page

_FILLED = {
    "kl_env": ("Use as environment K", "curves"),
    "kl_task": ("Use as task k", "curves"),
    "kl": ("Use for one task", "inversion"),
}


def switch(state: PageState) -> None:
    names = {"curves": "Many tasks"} | {
        next(iter(chapter.figures)): chapter.name for chapter in CHAPTERS
    }
    chapter = chapter_of(state.scenario.figure)
    shown = next(iter(chapter.figures)) if chapter else "curves"
    controls.choose(st.pills, state, "topic", "Topic", names, shown, partial(_open, state), False)


def render(state: PageState, chapter: Chapter) -> None:
    scenario = state.scenario
    theory = chapter.figures[scenario.figure]
    with st.sidebar:
        switch(state)
        _controls(state, theory.controls)
        view_controls.render(state, with_figure_menu=False)
    figures_page.heading(state)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="tools"):
        names, apply = (
            {id: scenario.options("figure")[id] for id in chapter.figures},
            partial(_open, state),
        )
        controls.choose(
            st.pills, state, "figure-tab", "Figure", names, scenario.figure, apply, False
        )
        if "isotropic" in chapter.figures:
            st.space("stretch")
            _fill_buttons(state, from_lists=not theory.controls)
    if explained := figure_block(state, "clamp(380px, 100vh - 255px, 820px)"):
        details.table_of(explained)
    st.latex(theory.latex)
    st.markdown(theory.words)


def _open(state: PageState, figure: str, **changes: object) -> None:
    """Controls chosen for another chapter would move nothing here."""
    state.change(figure=figure, controls=None, **changes)


def _controls(state: PageState, names: tuple[str, ...]) -> None:
    if not names:
        _lists(state)
        return
    for name in names:
        if isinstance(state.scenario.parameters[name], Choice):
            controls.menu(state, name)
        else:
            controls.slider(state, name)


def _lists(state: PageState) -> None:
    """The boxes are applied together, because the lists must change their length together."""
    lists = {name: state.scenario[name] for name in GAUSSIAN_LISTS}
    # The boxes keep what was typed, even if it was refused, until something else sets the lists.
    stale = st.session_state.get(state.key("lists")) != lists
    st.session_state[state.key("lists")] = lists
    for name, value in lists.items():
        parameter, key = state.scenario.parameters[name], state.key(f"{name}-text")
        if stale or key not in st.session_state:
            st.session_state[key] = parameter.text(value).replace(",", ", ")
            st.session_state[state.key("lists-refusal")] = ""
        hint = f"{parameter.help} Its name is {name}."
        st.text_input(parameter.label, key=key, help=hint, on_change=_take_lists, args=(state,))
    st.caption("One number a coordinate, separated by commas, or one for all.")
    st.button("Calculate", on_click=_take_lists, args=(state,), type="primary")
    if refusal := st.session_state.get(state.key("lists-refusal")):
        st.container(key="lists-problem").error(literal(refusal))


def _take_lists(state: PageState) -> None:
    state.touch()
    kinds, refusal = state.scenario.parameters, ""
    try:
        typed = {
            name: as_typed(kinds[name], st.session_state[state.key(f"{name}-text")])
            for name in GAUSSIAN_LISTS
        }
        state.load(state.scenario.replace(**typed))
    except InputError as error:
        labels = {name: kinds[name].label for name in GAUSSIAN_LISTS}
        refusal = f"{labelled(str(error), labels)} The figure keeps the last good lists."
    st.session_state[state.key("lists")] = {name: state.scenario[name] for name in GAUSSIAN_LISTS}
    st.session_state[state.key("lists-refusal")] = refusal


def _fill_buttons(state: PageState, from_lists: bool) -> None:
    def fill(name: str, figure: str) -> None:
        if from_lists:
            _take_lists(state)
            if st.session_state[state.key("lists-refusal")]:
                state.refuse("The lists in the sidebar have a fault, so they give no KL.")
                return
        kl = calculated_kl(state.scenario)
        _open(state, figure, **{name: kl})
        symbol = state.scenario.number(name).symbol
        state.notices = [f"{symbol} is now {exact(kl)} nats, from the Gaussian calculator."]

    for name, (label, figure) in _FILLED.items():
        slider = state.scenario.number(name)
        hint = f"Put this KL into the slider for {slider.caption}, and show the bounds."
        st.button(label, help=hint, on_click=fill, args=(name, figure))
