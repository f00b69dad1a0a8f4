"""A user's own dependence graph, with its cover and its bounds."""

import streamlit as st

from core.assets import asset_text
from core.bounds.graphs import Graph
from core.files.edge_list import MOST_VERTICES, read_graph

from . import details
from .chart import chart
from .export import export_button
from .kept_upload import KeptUpload
from .state import PageState
from .text import plain
from .work import computed

_EXAMPLE = "example-graph.txt"


def section(state: PageState) -> None:
    upload: KeptUpload[Graph] = st.session_state.setdefault(
        "dependence graph", KeptUpload(read_graph, "The graph below is still that of")
    )
    example = asset_text(_EXAMPLE).encode()
    st.header("What does my own graph cost?", anchor="own-graph")
    upload.uploader(
        state,
        "edges",
        "An edge list: two task names a line, separated by a space, tab or comma. One name alone "
        f"is an independent task. At most {MOST_VERTICES} tasks, unless they form blocks.",
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Try an example", on_click=upload.start_again, args=(state, _EXAMPLE, example))
        st.download_button("Download it", example, _EXAMPLE, "text/plain", on_click="ignore")
        if upload.value:
            st.button("Clear the graph", on_click=upload.start_again, args=(state,))
    with st.container(key="edges-problem"):
        if upload.problem:
            st.error(plain(upload.problem))
    if upload.value:
        with st.container(key="own-graph"):
            _results(state, upload.name, upload.value)


def _results(state: PageState, name: str, graph: Graph) -> None:
    from core.views.dependence.own_graph import own_panel, search  # its solvers are slow to import

    if not computed(state, search(graph), "own-graph", "It is the search for χ*."):
        return
    panel = own_panel(graph, state.scenario)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"n and χ* come from {plain(name)}. The sidebar gives the rest.")
        export_button(state, panel.figure, "own-graph")
    chart(state, panel.figure, "own-graph", "470px")
    st.markdown(plain(panel.reading))
    st.info("  \n".join(map(plain, panel.notes)))
    details.table(panel.rows)
