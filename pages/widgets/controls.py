"""Controls made from the declared parameters. Each shows the scenario, and changes it.

The choice of bounds where no legend offers it: one button, with the catalogue behind it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from metabounds.core.analysis.maps import may_compete
from metabounds.core.readers.typed import as_typed
from metabounds.core.scenario import bounds_of
from metabounds.core.scenario.setting import pinned

from ..markdown import literal
from ..sync.binding import Apply, bind, bind_options
from ..sync.page_state import PageState
from .refusals import attempt, refusal_of
from .sliders import draw_sliders, slider_of


def setter(state: PageState, name: str) -> Apply:
    return lambda new: state.change(**{name: new})


def slider(state: PageState, name: str, automatic: float | None = None) -> None:
    """`automatic` is the value in use while a parameter is left at None."""
    draw_sliders(state, name, lambda: [slider_of(state, name, automatic)])


def sliders(state: PageState, names: Sequence[str]) -> None:
    draw_sliders(
        state, f"{names[0]}-and-others", lambda: [slider_of(state, name) for name in names]
    )


def text_box(state: PageState, name: str, label: str = "", text: str | None = None) -> None:
    """An empty box means the default."""
    scenario, key = state.scenario, f"{name}-text"
    parameter, refusal = scenario.parameters[name], refusal_of(state, state.key(key))
    label = label or parameter.label
    if text is None:
        text = "" if scenario[name] is None else parameter.text(scenario[name])

    def apply(typed: str) -> None:
        def change() -> None:
            state.change(**{name: as_typed(parameter, typed, scenario.x_sweep.name)})

        attempt(state, state.key(key), typed, {name: label}, change)

    hint = f"{parameter.help} Allowed: {parameter.allowed}."
    st.text_input(label, help=hint, **bind(state, key, refusal.typed if refusal else text, apply))
    if refusal:
        st.error(literal(refusal.message))


def toggle(state: PageState, name: str) -> None:
    parameter = state.scenario.parameters[name]
    st.toggle(
        parameter.label,
        help=parameter.help,
        **bind(state, name, state.scenario[name], setter(state, name)),
    )


def choose(
    widget: Callable[..., Any], state: PageState, key: str, label: str,
    options: Mapping[Any, str], current: object, apply: Apply, labelled: bool = True, **style: Any,
) -> None:  # fmt: skip
    """One of `options`, by its label there, in Streamlit's menu, pills or segmented control."""
    is_menu = widget == st.selectbox
    style |= {"label_visibility": "visible" if labelled else "collapsed"}
    style |= {} if is_menu else {"required": True}
    widget(label, **style, **bind_options(state, key, current, apply, options, is_menu))


def _choice(
    widget: Callable[..., Any], state: PageState, name: str, labelled: bool, **style: Any
) -> None:
    scenario, apply = state.scenario, setter(state, name)
    label, options = scenario.parameters[name].label, scenario.options(name)
    choose(widget, state, name, label, options, scenario[name], apply, labelled, **style)


def switch(state: PageState, name: str, labelled: bool = True) -> None:
    _choice(st.segmented_control, state, name, labelled, help=state.scenario.parameters[name].help)


def count(state: PageState, name: str, label: str) -> None:
    """A button for each of a number's few stops."""
    scenario = state.scenario
    counts = sorted({*map(int, scenario.number(name).stops), scenario[name]})
    options = {count: f"{count:,}" for count in counts}
    choose(st.segmented_control, state, name, label, options, scenario[name], setter(state, name))


def menu(state: PageState, name: str, compact: bool = False) -> None:
    """A compact one, for a toolbar, has no label above it."""
    longest = max(map(len, state.scenario.options(name).values()))
    width, hint = 60 + 8 * longest if compact else "stretch", state.scenario.parameters[name].help
    _choice(st.selectbox, state, name, not compact, help=hint, width=width)


def tabs(state: PageState, name: str) -> None:
    _choice(st.pills, state, name, labelled=False)


def checklist(state: PageState, name: str, usual: tuple[str, ...] = ()) -> None:
    chosen, options = list(state.scenario[name] or usual), state.scenario.options(name)
    bound = bind_options(state, name, chosen, setter(state, name), options, menu=False)
    st.multiselect(state.scenario.parameters[name].label, **bound)


def sweep_menu(state: PageState) -> None:
    scenario, apply = state.scenario, setter(state, "sweep")
    options = {name: f"x axis: {scenario.number(name).symbol}" for name in scenario.sliders}
    current = scenario.x_sweep.name
    choose(st.selectbox, state, "sweep", "x axis", options, current, apply, False, width=150)


def pin_buttons(state: PageState) -> None:
    st.button(
        "Pin",
        help="Keep these curves as faint lines, to compare with what comes next.",
        on_click=lambda: state.change(ghosts=pinned(state.scenario)),
    )
    if state.scenario.pins:
        st.button("Unpin", on_click=lambda: state.change(ghosts=None))


def folded(state: PageState, label: str, name: str, starts_open: bool = False) -> Any:
    """An expander whose `open` says whether its content is worth computing."""
    key = state.key(f"fold-{name}")
    if starts_open:  # as an argument, a change of it would make a new expander
        st.session_state.setdefault(key, True)
    return st.expander(label, key=key, on_change=state.touch)


_WIDTH = 400  # leaves the figure in sight


def bound_chooser(state: PageState) -> None:
    scenario = state.scenario
    offered = {id: x for id, x in scenario.options("bounds").items() if may_compete(scenario, id)}
    label = f"Bounds: {len(offered.keys() & scenario.bounds)} of {len(offered)}"
    with st.popover(label, key=state.key("bound-chooser"), width="stretch"):
        for family in dict.fromkeys(bounds_of(scenario)[id].family for id in offered):
            members = {
                id: literal(offered[id])
                for id in offered
                if bounds_of(scenario)[id].family is family
            }
            with st.container(width=_WIDTH, gap="xsmall"):
                st.markdown(f"**{family.name}.** :gray[{family.explanation}]")
                _pills(state, family.name, members)


def _pills(state: PageState, name: str, members: Mapping[str, str]) -> None:
    def apply(chosen: list[str]) -> None:
        wanted = {*state.scenario.bounds} - {*members} | {*chosen}
        state.change(bounds=[id for id in state.scenario.options("bounds") if id in wanted])

    current = [id for id in state.scenario.bounds if id in members]
    st.pills(
        name, selection_mode="multi", label_visibility="collapsed",
        **bind_options(state, f"bounds-{name}", current, apply, members, menu=False),
    )  # fmt: skip
