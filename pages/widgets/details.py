"""The current point in detail: the ranked table, the formulas and the notation."""

import re

import streamlit as st

from metabounds.core.analysis.promises import guarantee_text
from metabounds.core.analysis.ranking import ranked_rows
from metabounds.core.scenario import Scenario, bounds_of, posed_problem, problem_of
from metabounds.core.support.assets import asset_text
from metabounds.core.topics.model.quotes import worked_bound, worked_truth
from metabounds.core.topics.model.view import ExplainedFigure, Rows
from metabounds.core.topics.text import notes

from ..markdown import literal, with_literal_labels
from ..sync.following import following
from ..sync.page_state import PageState
from . import controls


def table(rows: Rows) -> None:
    """The cells are Markdown, so users' text must go through `literal` first.

    `st.table` parses each cell on its own, which would slow every move of a slider.
    """
    if rows:
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        body = ([row.get(heading, "") for heading in headings] for row in rows)
        st.markdown("\n".join(map(_table_line, [headings, [":-"] * len(headings), *body])))


def table_of(explained: ExplainedFigure) -> None:
    shown = with_literal_labels if explained.is_markdown else literal
    table(
        [{shown(heading): shown(cell) for heading, cell in row.items()} for row in explained.rows]
    )


def _table_line(cells: list[str]) -> str:
    escaped = (re.sub(r"(?<!\\)\|", r"\\|", " ".join(cell.splitlines())) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def ranking(state: PageState) -> None:
    def draw() -> None:
        rows = ranked_rows(state.scenario)
        table([{name: with_literal_labels(cell) for name, cell in row.items()} for row in rows])

    st.header("Which bound is tightest at this point?")
    following(draw)
    st.caption(notes.guarantees(state.scenario))


def formula(state: PageState) -> None:
    """One at a time: typesetting them all would slow every move of a slider."""
    scenario = state.scenario
    labels = {id: with_literal_labels(bounds_of(scenario)[id].label) for id in scenario.bounds}
    if problem_of(scenario):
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
    id = st.session_state[key]
    following(lambda: _worked(state.scenario, id))


def _worked(scenario: Scenario, id: str) -> None:
    if id == "truth":
        st.latex(worked_truth(scenario).latex)
        problem = posed_problem(scenario)
        how = "Estimated" if problem.is_simulated else "Exact"
        st.markdown(f"{how}, on average over training sets. **Source:** {problem.citation}.")
        return
    bound, worked = bounds_of(scenario)[id], worked_bound(scenario, id)
    st.latex(worked.latex)
    lines = (
        "" if worked.value else "**It does not apply at this point.**",
        f"**Guarantee:** {guarantee_text(bound, scenario)}. {bound.caveat}",
        f"**Conditions:** {bound.conditions}",
        f"**Source:** {bound.citation}.",
    )
    st.markdown("  \n".join(filter(None, lines)))


def explanation(state: PageState, label: str, name: str = "notation") -> None:
    """The page's own symbols, folded away."""
    with controls.folded(state, label, name) as section:
        if section.open:
            st.markdown(asset_text(f"notation/{state.page}.md"))


def notation(state: PageState) -> None:
    with controls.folded(state, "Notation, for readers new to the papers", "notation") as section:
        if section.open:
            st.markdown(asset_text("notation/general.md"))
            if problem := problem_of(state.scenario):
                st.markdown(problem.notation)
