"""The body that the pages of curves share: the figure on top, then the current point in detail."""

import pandas as pd
import streamlit as st

from core.assets import asset_text
from core.bounds.catalogue import BOUNDS
from core.bounds.sources import REZAZADEH
from core.figures.description import BarChart, Figure, LineChart
from core.views import captions, figure
from core.views.catoni_plane import plane_caption
from core.views.promises import guarantee_text
from core.views.ranking import ranked_rows
from core.views.worked import worked_bound, worked_truth

from . import controls
from .chart import chart
from .state import PageState
from .work import computed

_TOP_HEIGHT = "clamp(330px, 100vh - 296px, 760px)"
_HEADINGS = {
    "curves": "How do the bounds move?",
    "parts": "What is each bound made of?",
    "plane": "Which C₁ and C₂ would have been best?",
}
_LIGHTER = "Fewer points, a smaller n or m, or leaving out CMI would be quicker."


def body(state: PageState) -> None:
    scenario = state.scenario
    st.title(scenario.settings.question)
    state.show_messages()
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        controls.sweep_menu(state)
        controls.switch(state, "show", labelled=False)
    if not computed(state, [scenario], "curves", _LIGHTER):
        return
    _figure(state, scenario.figure)
    _ranking(state)
    for id in scenario.options("figure"):
        if id != scenario.figure and id in _HEADINGS:
            st.header(_HEADINGS[id])
            _figure(state, id)
    st.header("Where do the numbers come from?")
    _formula(state)
    _notation(state)


def _figure(state: PageState, id: str) -> None:
    on_top = id == state.scenario.figure
    scenario = state.scenario if on_top else state.scenario.replace(figure=id, title=None)
    drawn = figure(scenario)
    with st.container(key=f"figure-{id}", gap="xsmall"):
        chart(state, drawn, id, _TOP_HEIGHT if on_top else _height(drawn))
        if isinstance(drawn, LineChart):
            st.markdown(captions.answer(scenario))
            for note in captions.notes(scenario, drawn):
                st.info(note)
        elif id == "plane":
            st.markdown(plane_caption(scenario))
        elif id == "parts":
            st.markdown(captions.largest_parts(scenario))


def _height(drawn: Figure) -> str:
    return f"{130 + 32 * len(drawn.rows)}px" if isinstance(drawn, BarChart) else "440px"


def _ranking(state: PageState) -> None:
    st.header("Which bound is tightest at this point?")
    if rows := ranked_rows(state.scenario):
        st.table(pd.DataFrame(rows), hide_index=True, border="horizontal")
    st.caption(captions.guarantees(state.scenario))


def _formula(state: PageState) -> None:
    """One at a time: typesetting them all would slow every move of a slider."""
    scenario = state.scenario
    labels = {id: BOUNDS[id].label for id in scenario.bounds}
    if scenario.settings.has_environment:
        labels["truth"] = "True loss"
    if not labels:
        return
    key = state.key("formula")
    if st.session_state.get(key) not in labels:
        st.session_state[key] = next(iter(labels))
    st.pills(
        "Formula", list(labels), format_func=labels.__getitem__, required=True,
        key=key, on_change=state.touch, label_visibility="collapsed",
    )  # fmt: skip
    if (id := st.session_state[key]) == "truth":
        st.latex(worked_truth(scenario).latex)
        st.markdown(f"Exact, on average over training sets. **Source:** {REZAZADEH}, section V.")
        return
    bound, worked = BOUNDS[id], worked_bound(scenario, id)
    st.latex(worked.latex)
    lines = (
        "" if worked.value else "**It does not apply at this point.**",
        f"**Guarantee:** {guarantee_text(bound, scenario)}. {bound.caveat}",
        f"**Conditions:** {bound.conditions}",
        f"**Source:** {bound.citation}.",
    )
    st.markdown("  \n".join(filter(None, lines)))


def _notation(state: PageState) -> None:
    with controls.folded(state, "Notation, for readers new to the papers", "notation") as section:
        if section.open:
            st.markdown(asset_text("notation/general.md"))
            if state.scenario.settings.has_environment:
                st.markdown(asset_text("notation/environment.md"))
