"""A user's own dependence graph, with its cover and its bounds."""

from dataclasses import dataclass

import streamlit as st

from core.assets import asset_text
from core.bounds.graphs import Graph
from core.errors import InputError
from core.files.edge_list import MOST_VERTICES, read_graph

from . import details
from .chart import chart
from .export import export_button
from .state import PageState
from .text import plain
from .work import computed

_EXAMPLE = "example-graph.txt"


@dataclass
class _Upload:
    """It outlives the uploader's file, and a bad file that comes after it."""

    name: str = ""
    graph: Graph | None = None
    problem: str = ""
    version: int = 0  # of the uploader, since only a new one is empty


def _upload() -> _Upload:
    upload: _Upload = st.session_state.setdefault("dependence graph", _Upload())
    return upload


def _take(state: PageState, name: str, content: bytes | None) -> None:
    state.touch()
    upload = _upload()
    try:
        upload.graph = None if content is None else read_graph(content)
        upload.name, upload.problem = name, ""
    except InputError as error:
        kept = f" The graph below is still that of {upload.name}." if upload.graph else ""
        upload.problem = f"{name}: {error}{kept}"


def section(state: PageState) -> None:
    upload = _upload()
    key, example = state.key(f"edges-{upload.version}"), asset_text(_EXAMPLE).encode()

    def open_file() -> None:
        state.touch()
        upload.problem = ""
        if file := st.session_state[key]:
            _take(state, file.name, file.getvalue())

    def start_again(content: bytes | None) -> None:
        upload.version += 1
        _take(state, _EXAMPLE, content)

    st.header("What does my own graph cost?", anchor="own-graph")
    st.container(key="edges-file").file_uploader(
        "An edge list: two task names a line, separated by a space, tab or comma. One name alone "
        f"is an independent task. At most {MOST_VERTICES} tasks, unless they form blocks.",
        key=key,
        on_change=open_file,
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Try an example", on_click=start_again, args=(example,))
        st.download_button("Download it", example, _EXAMPLE, "text/plain", on_click="ignore")
        if upload.graph:
            st.button("Clear the graph", on_click=start_again, args=(None,))
    with st.container(key="edges-problem"):
        if upload.problem:
            st.error(plain(upload.problem))
    if upload.graph:
        with st.container(key="own-graph"):
            _results(state, upload.name, upload.graph)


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
