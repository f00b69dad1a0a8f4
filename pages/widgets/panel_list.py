"""In the export dialog: collecting views as panels, and putting them in order."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from metabounds.core.exports import Source
from metabounds.core.exports.subject import retitled, title_of
from metabounds.core.figures.print_options import MOST_PANELS, Printing, letter
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError
from metabounds.core.topics.common.lookup import topic_of, view_of

from ..markdown import literal
from ..sync.page_state import PageState
from ..sync.panels import Panel, Unopened, collect, collected

SHOWING_PANELS = "export-panels"
_CHANGED = "panels changed"
_ORDER = "panels' order"  # counts its changes, so that a title's box is never another panel's
_REFUSAL = "panel's title refused"


def chosen_sources(state: PageState, view: Source) -> tuple[Source, ...]:
    """The row that adds this view, and chooses between it and the panels. While one of those
    cannot be drawn, there is nothing to export."""
    if st.session_state.pop(_CHANGED, False):
        st.rerun()  # the whole page, which writes the panels into the tab's note

    def add() -> None:
        _change(state, _order(), lambda panels: panels.append(view))
        st.session_state[SHOWING_PANELS] = True

    panels = collected()
    with st.container(horizontal=True, vertical_alignment="center", key="export-collecting"):
        st.button(
            "Add this view as a panel", key="export-add", on_click=add,
            disabled=len(panels) >= MOST_PANELS,
        )  # fmt: skip
        if not panels:
            st.caption("Collect views, from any page, into one lettered figure.", width="content")
            return (view,)
        shows = st.toggle("Export the collected panels", key=SHOWING_PANELS)
        st.caption(f"{len(panels)} of at most {MOST_PANELS}", width="content")
    if not shows:
        return (view,)
    sources = tuple(panel for panel in panels if not isinstance(panel, Unopened))
    return sources if len(sources) == len(panels) else ()


def panel_list(state: PageState) -> None:
    panels, order = collected(), _order()
    if not (panels and st.session_state.get(SHOWING_PANELS)):
        return
    rows = st.container(key=f"export-order-{order}", gap="xsmall")  # all are replaced at once
    for place, source in enumerate(panels):
        key, name = _key(order, place), letter(place)
        with rows.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**{name}**", width=28)
            st.text_input(
                f"Title of {name}", _title(source), key=key, label_visibility="collapsed",
                max_chars=Printing.title.longest, placeholder=f"No title ({_named(source)})",
                on_change=_change, args=(state, order), disabled=isinstance(source, Unopened),
            )  # fmt: skip
            st.button(
                "Earlier", key=f"{key}-earlier", disabled=not place,
                on_click=_change, args=(state, order, partial(_move_up, place)),
            )  # fmt: skip
            st.button(
                "Remove", key=f"{key}-remove",
                on_click=_change, args=(state, order, partial(_remove, place)),
            )  # fmt: skip
    if reasons := [f"{letter(k)} {x.why}" for k, x in enumerate(panels) if isinstance(x, Unopened)]:
        what = (
            "This server cannot draw these panels. They are kept unchanged, unless you remove them."
        )
        st.error("  \n".join(map(literal, [what, *reasons])))
    if refusal := st.session_state.get(_REFUSAL):
        st.error(literal(refusal))
    if len(panels) == 1:
        st.caption("Close this, set up the next view, and add it from its own Export button.")


def _title(panel: Panel) -> str:
    return panel.query.get("title", "") if isinstance(panel, Unopened) else title_of(panel)


def _named(source: Panel) -> str:
    if isinstance(source, Unopened):
        return "it cannot be drawn"
    if isinstance(source, Scenario):
        return f"{topic_of(source).name}: {view_of(source).name}"
    return source.figure.summary[:60]


def _order() -> int:
    return int(st.session_state.get(_ORDER, 0))


def _key(order: int, place: int) -> str:
    return f"export-panel-{order}-{place}"


def _change(
    state: PageState, order: int, move: Callable[[list[Panel]], None] | None = None
) -> None:
    """Takes the titles as typed, and then moves. A late event from an older order is ignored."""
    state.touch()
    if order != _order():
        return
    panels, st.session_state[_REFUSAL] = list(collected()), ""
    for place, source in enumerate(panels):
        if isinstance(source, Unopened):
            continue
        typed = st.session_state.get(_key(order, place), title_of(source))
        try:
            panels[place] = retitled(source, Printing.title.parse(typed))
        except InputError as error:
            st.session_state[_REFUSAL] = f"{letter(place)}: {error}"
    if move:
        move(panels)
        st.session_state[_ORDER] = order + 1
    collect(*panels[:MOST_PANELS])
    st.session_state[_CHANGED] = True


def _move_up(place: int, panels: list[Panel]) -> None:
    panels.insert(place - 1, panels.pop(place))


def _remove(place: int, panels: list[Panel]) -> None:
    del panels[place]
