"""The other topics of `/formulas`. Each takes the whole page, so the rest costs nothing."""

import streamlit as st

from core.page_settings.formulas import GAUSSIAN_LISTS
from core.views import view_of
from core.views.formulas.gaussians import calculated_kl
from core.views.formulas.topics import TOPICS, Topic, topic_of
from core.wording import exact

from . import controls, details, figures_page, view_settings
from .binding import bind_choice
from .figure_block import figure_block
from .state import PageState

_FILLED = {
    "kl_env": ("Use as environment K", "curves"),
    "kl_task": ("Use as task k", "curves"),
    "kl": ("Use for one task", "inversion"),
}


def switch(state: PageState) -> None:
    names = {"curves": "Many tasks"} | {next(iter(topic.figures)): topic.name for topic in TOPICS}
    topic = topic_of(state.scenario.figure)
    shown = next(iter(topic.figures)) if topic else "curves"
    st.pills(
        "Topic", list(names), format_func=names.__getitem__, required=True,
        label_visibility="collapsed",
        **bind_choice(state, "topic", shown, lambda figure: _open(state, figure)),
    )  # fmt: skip


def render(state: PageState, topic: Topic) -> None:
    scenario = state.scenario
    theory = topic.figures[scenario.figure]
    with st.sidebar:
        switch(state)
        _controls(state, theory.controls)
        view_settings.render(state, with_figure_menu=False)
    figures_page.heading(state)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="tools"):
        st.pills(
            "Figure", list(topic.figures), format_func=scenario.options("figure").__getitem__,
            required=True, label_visibility="collapsed",
            **bind_choice(state, "figure-tab", scenario.figure, lambda id: _open(state, id)),
        )  # fmt: skip
        if "isotropic" in topic.figures:
            st.space("stretch")
            _fill_buttons(state)
    figure_block(state, "clamp(380px, 100vh - 255px, 820px)")
    details.table(view_of(scenario).rows(scenario))
    st.latex(theory.latex)
    st.markdown(theory.words)


def _open(state: PageState, figure: str, **changes: object) -> None:
    """Controls chosen for another topic would move nothing here."""
    state.change(figure=figure, controls=None, **changes)


def _controls(state: PageState, names: tuple[str, ...]) -> None:
    if not names:
        _lists(state)
        return
    controls.typing_switch(state)
    for name in names:
        if name == "convex":
            controls.menu(state, name)
        else:
            controls.slider(state, name)


def _lists(state: PageState) -> None:
    """A form, because the lists must change their length together."""
    keys = {name: state.key(f"{name}-text") for name in GAUSSIAN_LISTS}

    def apply() -> None:
        state.change(**{name: st.session_state[key].strip() or None for name, key in keys.items()})

    with st.form(state.key("lists"), border=False):
        for name, key in keys.items():
            parameter = state.scenario.parameters[name]
            if not state.problems or key not in st.session_state:  # a refused entry stays to mend
                st.session_state[key] = parameter.text(state.scenario[name]).replace(",", ", ")
            st.text_input(parameter.label, key=key, help=f"{parameter.help} Its name is {name}.")
        st.caption("One number a coordinate, separated by commas, or one for all.")
        st.form_submit_button("Calculate", on_click=apply, type="primary")


def _fill_buttons(state: PageState) -> None:
    def fill(name: str, figure: str) -> None:
        kl = calculated_kl(state.scenario)
        _open(state, figure, **{name: kl})
        symbol = state.scenario.number(name).symbol
        state.notices = [f"{symbol} is now {exact(kl)} nats, from the Gaussian calculator."]

    for name, (label, figure) in _FILLED.items():
        slider = state.scenario.number(name)
        hint = f"Put this KL into the slider for {slider.caption}, and show the bounds."
        st.button(label, help=hint, on_click=fill, args=(name, figure))
