"""Controls made from the declared parameters. Each shows the scenario, and changes it."""

from typing import Any

import streamlit as st

from core.evaluation import current_value
from core.ghosts import pinned
from core.wording import exact, number

from .binding import Apply, bind, bind_choice, bind_menu
from .state import PageState

_TYPING = "typing"


def _setter(state: PageState, name: str) -> Apply:
    return lambda new: state.change(**{name: new})


def typing_switch(state: PageState) -> None:
    st.toggle(
        "Type exact values",
        key=_TYPING,
        on_change=state.touch,
        persist_state="session",
        help="Swap the sliders for text boxes, which take any value in range.",
    )


def is_typing() -> bool:
    return bool(st.session_state.get(_TYPING))


def slider(state: PageState, name: str) -> None:
    """A computed value is shown too. Moving it sets it by hand."""
    scenario = state.scenario
    parameter = scenario.number(name)
    value, is_computed = current_value(scenario, name), scenario[name] is None
    if is_typing():
        shown = float(f"{value:.4g}") if is_computed else scenario[name]
        text_box(state, name, parameter.caption, parameter.text(shown))
        return
    # Only the current value can lie between the stops, so its label alone may need more digits.
    labels = {stop: exact(stop) for stop in parameter.stops if stop <= scenario.highest(name)}
    labels[value] = f"{number(value)} (computed)" if is_computed else exact(value)
    if list(labels.values()).count(labels[value]) > 1:
        labels[value] = repr(value)
    if len(labels) == 1:
        st.caption(f"{parameter.caption} can only be {labels[value]} here.")
        return
    st.select_slider(
        parameter.caption,
        options=sorted(map(float, labels)),
        format_func=lambda stop: labels.get(stop) or exact(stop),
        help=parameter.help,
        **bind(state, name, value, _setter(state, name)),
    )


def text_box(state: PageState, name: str, label: str = "", text: str | None = None) -> None:
    """An empty box means the default."""
    parameter, value = state.scenario.parameters[name], state.scenario[name]
    if text is None:
        text = "" if value is None else parameter.text(value)
    st.text_input(
        label or parameter.label,
        help=f"{parameter.help} Allowed: {parameter.allowed}.",
        **bind(
            state, f"{name}-text", text, lambda new: state.change(**{name: new.strip() or None})
        ),
    )


def switch(state: PageState, name: str, labelled: bool = True) -> None:
    parameter, options = state.scenario.parameters[name], state.scenario.options(name)
    st.segmented_control(
        parameter.label,
        options=list(options),
        format_func=options.__getitem__,
        required=True,
        help=parameter.help,
        label_visibility="visible" if labelled else "collapsed",
        **bind_choice(state, name, state.scenario[name], _setter(state, name)),
    )


def menu(state: PageState, name: str, compact: bool = False) -> None:
    """A compact one, for a toolbar, has no label above it."""
    parameter, options = state.scenario.parameters[name], state.scenario.options(name)
    st.selectbox(
        parameter.label,
        format_func=options.__getitem__,
        help=parameter.help,
        label_visibility="collapsed" if compact else "visible",
        width=60 + 8 * max(map(len, options.values())) if compact else "stretch",
        **bind_menu(state, name, state.scenario[name], _setter(state, name), options),
    )


def tabs(state: PageState, name: str) -> None:
    parameter, options = state.scenario.parameters[name], state.scenario.options(name)
    st.pills(
        parameter.label,
        options=list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bind_choice(state, name, state.scenario[name], _setter(state, name)),
    )


def toggle(state: PageState, name: str) -> None:
    parameter = state.scenario.parameters[name]
    st.toggle(
        parameter.label,
        help=parameter.help,
        **bind(state, name, state.scenario[name], _setter(state, name)),
    )


def checklist(state: PageState, name: str, usual: tuple[str, ...] = ()) -> None:
    parameter, options = state.scenario.parameters[name], state.scenario.options(name)
    st.multiselect(
        parameter.label,
        options=list(options),
        format_func=options.__getitem__,
        **bind_choice(state, name, list(state.scenario[name] or usual), _setter(state, name)),
    )


def sweep_menu(state: PageState) -> None:
    scenario = state.scenario
    st.selectbox(
        "x axis",
        format_func=lambda name: f"x axis: {scenario.number(name).symbol}",
        label_visibility="collapsed",
        width=150,
        **bind_menu(
            state,
            "sweep",
            scenario.x_sweep.name,
            lambda name: state.change(sweep=name),
            scenario.settings.swept,
        ),
    )


def drag_menu(state: PageState) -> None:
    scenario = state.scenario
    st.selectbox(
        "Live slider",
        format_func=lambda name: (
            f"Live drag: {'off' if name == 'none' else scenario.number(name).symbol}"
        ),
        label_visibility="collapsed",
        width=165,
        **bind_menu(state, "drag", scenario.drag, _setter(state, "drag"), scenario.options("drag")),
    )


def pin_buttons(state: PageState) -> None:
    st.button(
        "Pin",
        help="Keep these curves as faint lines, to compare with what comes next.",
        on_click=lambda: state.change(ghosts=pinned(state.scenario)),
    )
    if state.scenario.ghosts:
        st.button("Unpin", on_click=lambda: state.change(ghosts=None))


def folded(state: PageState, label: str, name: str) -> Any:
    """An expander whose `open` says whether its content is worth computing."""
    return st.expander(label, key=state.key(f"fold-{name}"), on_change=state.touch)
