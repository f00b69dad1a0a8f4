"""A user's own dependence graph, with its cover and its bounds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import zip_longest

import streamlit as st

from metabounds.core.bounds.graphs import Graph
from metabounds.core.files.graphs import columns_in, read_graph_file
from metabounds.core.files.graphs.reading import MOST_VERTICES, Columns, EdgeListChoices, GraphFile
from metabounds.core.support.assets import asset_text
from metabounds.core.topics.common.exhibit import Exhibit
from metabounds.core.topics.dependence.costs import with_setting

from ..state.markdown import literal
from ..state.page_state import PageState
from ..state.visit import this_visit
from ..widgets import controls, details
from ..widgets.binding import bind
from ..widgets.figure_block import show_exhibit
from ..widgets.kept_upload import KeptUpload, Reading
from ..widgets.work import computed
from .presentation import Uploaded, upload_buttons

_EXAMPLE = "example-graph.txt"
_LONGEST_CELL = 60
_QUESTION = "What does my own graph cost?"
_SEPARATE_SAMPLES = "graph with separate samples"
_UPLOAD = KeptUpload("edges", read_graph_file, "The graph below is still that of")


def section(state: PageState) -> None:
    example = asset_text(_EXAMPLE).encode()
    st.header(_QUESTION, anchor="own-graph")
    _UPLOAD.uploader(
        state,
        "An edge list: two task names a line, separated by a space, tab or comma. One name alone "
        "is an independent task. Join any two tasks that depend on each other or share a sample. "
        "GML, GraphML, DIMACS and printed pairs are read too. At most "
        f"{MOST_VERTICES} tasks, unless they form blocks.",
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Try an example", on_click=_UPLOAD.take, args=(state, _EXAMPLE, example))
        st.download_button("Download it", example, _EXAMPLE, "text/plain", on_click="ignore")
        if _UPLOAD.latest:
            st.button("Clear the graph", on_click=_UPLOAD.remove, args=(state,))
    with st.container(key="edges-problem"):
        if _UPLOAD.refusal:
            st.error(literal(_UPLOAD.refusal))
    if latest := _UPLOAD.latest:
        _what_was_read(state, latest)
    if (shown := _UPLOAD.shown) and shown.value:
        with st.container(key="own-graph"):
            if shown is not latest:  # its doubts still hold, though its rows are no longer shown
                _notices(shown.value)
            _results(state, shown.name, shown.value.graph)


def _what_was_read(state: PageState, reading: Reading[GraphFile]) -> None:
    found, choices = reading.value, reading.choices or EdgeListChoices()
    columns = found.columns if found else columns_in(reading.content, choices)
    if not (found or columns):
        return
    with st.container(border=True, key="edges-read"):
        summary = found.summary if found else "These are its first rows."
        st.markdown(literal(f"{reading.name}: {summary}"))
        if found:
            _notices(found)
        rows, options = st.columns([3, 2], gap="medium")
        with rows:
            if columns:
                _first_rows(list(_titles(columns).values()), columns.first_rows)
            elif found:
                _first_rows(["One end", "Other end"], found.first_read)
        if columns:
            with options:
                _choices(state, columns, choices)


def _notices(found: GraphFile) -> None:
    for notice in found.notices:
        st.warning(literal(notice))


def _titles(columns: Columns) -> dict[int, str]:
    return {
        place: f"{place + 1}: {heading[:_LONGEST_CELL]}" if heading else f"Column {place + 1}"
        for place, heading in enumerate(columns.headings)
    }


def _first_rows(titles: list[str], rows: Sequence[Sequence[str]]) -> None:
    def shown(cell: str) -> str:
        return literal(cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…")

    details.table(
        [
            {literal(title): shown(cell) for title, cell in zip_longest(titles, row, fillvalue="")}
            for row in rows
        ]
    )


def _choices(state: PageState, columns: Columns, choices: EdgeListChoices) -> None:
    def set_header(header: bool) -> None:
        _UPLOAD.choose(state, replace(choices, header=header))

    def set_end(end: int, place: int | None) -> None:
        if place is None:  # the menu was cleared
            return
        ends = list(columns.ends or (0, 1))
        if ends[1 - end] == place:
            ends.reverse()
        ends[end] = place
        _UPLOAD.choose(state, replace(choices, ends=(str(ends[0] + 1), str(ends[1] + 1))))

    st.toggle("The first line is a header", **bind(state, "header", columns.header, set_header))
    if len(titles := _titles(columns)) > 2:
        with st.container(horizontal=True):
            for end, label in enumerate(("One end of an edge", "Its other end")):
                place = columns.ends[end] if columns.ends else None
                apply = partial(set_end, end)
                controls.choose(st.selectbox, state, f"end-{end}", label, titles, place, apply)


def to_present(state: PageState) -> dict[str, Uploaded]:
    if not (shown := _UPLOAD.shown) or not shown.value:
        return {}
    exhibit = partial(_exhibit, state, shown.name, shown.value.graph)
    return {"own-graph": Uploaded("My graph", _QUESTION, exhibit, ("m", "delta"))}


def _exhibit(state: PageState, name: str, graph: Graph) -> Exhibit | None:
    from metabounds.core.topics.dependence.own_graph import own_exhibit, search

    if not computed(state, search(graph), "own-graph", "It is the search for χ*."):
        return None
    return with_setting(
        own_exhibit(graph, state.scenario, _has_separate_samples(graph)), name, state.scenario
    )


def _fingerprint(graph: Graph) -> str:
    """Return a short text that differs between any two graphs."""
    return sha256(repr((graph.names, sorted(graph.edges))).encode()).hexdigest()


def _has_separate_samples(graph: Graph) -> bool:
    """Return whether the user has said, of this very graph, that no two tasks share a sample."""
    return this_visit().set_aside.get(_SEPARATE_SAMPLES, {}).get("graph") == _fingerprint(graph)


def _samples_switch(state: PageState, graph: Graph) -> None:
    """Draw the switch that lowers the samples' χ to 1. Another graph starts with it off again."""

    def declare(separate: bool) -> None:
        this_visit().set_aside[_SEPARATE_SAMPLES] = {"graph": _fingerprint(graph) * separate}

    st.toggle(
        "Every task has its own samples",
        help="Leave this off if any two tasks reuse a sample, as episodes from one pool do.",
        **bind(state, "separate-samples", _has_separate_samples(graph), declare),
    )


def _results(state: PageState, name: str, graph: Graph) -> None:
    _samples_switch(state, graph)
    if not (exhibit := _exhibit(state, name, graph)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"n and χ* come from {literal(name)}. The sidebar gives the rest.")
        upload_buttons(state, exhibit, "own-graph")
    show_exhibit(state, exhibit, "own-graph", "470px")
    details.table_of(exhibit)
