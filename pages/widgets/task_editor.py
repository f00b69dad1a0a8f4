"""The table in which a list of tasks and their weights are typed."""

import secrets
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import pandas as pd
import streamlit as st

from metabounds.core.readers.typed import typed_number
from metabounds.core.support.errors import InputError, blamed_on, quoted
from metabounds.core.support.parameters import Numbers, TaskWeights

from ..markdown import literal
from ..sync.page_state import PageState


@dataclass
class _Draft:
    """What a control holds beyond the tasks themselves. It lasts until something else sets them."""

    tasks: tuple[tuple[float, ...], ...]
    content: Any
    # In the table's key. After a restart, a counter would take up the browser's old edits again.
    version: str = field(default_factory=lambda: secrets.token_hex(4))
    refusal: str = ""


def _tasks(state: PageState, weights: TaskWeights) -> tuple[tuple[float, ...], ...]:
    return state.scenario[weights.name], state.scenario[weights.of.name]


def _draft(
    state: PageState, weights: TaskWeights, name: str, fresh: Any, lost: bool = False
) -> _Draft:
    key = state.key(f"draft-{name}")
    draft: _Draft | None = st.session_state.get(key)
    if draft is None or lost or draft.tasks != _tasks(state, weights):
        draft = st.session_state[key] = _Draft(_tasks(state, weights), fresh)
    return draft


def render(state: PageState, weights: TaskWeights) -> None:
    # The editor reports all edits since its rows were given, and new rows would reset its focus.
    pairs = zip(*_tasks(state, weights), strict=True)
    rows = [{weights.name: weight, weights.of.name: mean} for weight, mean in pairs]
    draft = _draft(state, weights, "table", rows)
    if state.key(f"table-{draft.version}") not in st.session_state:  # it was folded away
        draft = _draft(state, weights, "table", rows, lost=True)
    key = state.key(f"table-{draft.version}")

    kinds = (weights, weights.of)

    def apply() -> None:
        state.touch()
        try:
            columns = _columns(_edited(draft.content, st.session_state[key]), weights)
        except InputError as error:
            draft.refusal = f"{error} The plot keeps the last good tasks."
            return
        state.change(**columns)
        draft.tasks, draft.refusal = _tasks(state, weights), ""

    # Text, because a column of numbers drops without a word what it cannot read.
    st.data_editor(
        pd.DataFrame([{name: _text(x) for name, x in row.items()} for row in draft.content]),
        key=key,
        on_change=apply,
        num_rows="dynamic",
        hide_index=True,
        column_config={
            kind.name: st.column_config.TextColumn(kind.label, help=kind.help, width=100)
            for kind in kinds
        },
    )
    if draft.refusal:
        st.container(key="task-table-problem").error(literal(draft.refusal))


def _text(value: float) -> str:
    """Short enough for a cell. One that is not edited keeps all its digits."""
    decimal, fraction = f"{value:.6g}", Fraction(value).limit_denominator(1000)
    return str(fraction) if float(decimal) != value and float(fraction) == value else decimal


def _edited(rows: list[dict[str, Any]], edits: dict[str, Any]) -> list[dict[str, Any]]:
    kept = [
        row | edits["edited_rows"].get(i, {})
        for i, row in enumerate(rows)
        if i not in edits["deleted_rows"]
    ]
    # A new row counts once both of its cells are filled.
    return kept + [row for row in edits["added_rows"] if all(map(row.get, rows[0]))]


def _columns(rows: list[dict[str, Any]], weights: TaskWeights) -> dict[str, list[float]]:
    if not rows:
        raise InputError("The table must have at least one task.")
    if len(rows) > weights.most:
        raise InputError(f"The table can have at most {weights.most} tasks.")
    columns: dict[str, list[float]] = {weights.name: [], weights.of.name: []}
    for place, row in enumerate(rows, 1):
        for kind in (weights, weights.of):
            with blamed_on(f"In row {place} of the table, {kind.label}"):
                columns[kind.name].append(_cell(row[kind.name], kind))
    if not any(columns[weights.name]):
        raise InputError(f"{weights.label} must be above 0 in at least one row.")
    return columns


def _cell(cell: str | float | None, kind: Numbers) -> float:
    if cell is None or cell == "":
        raise InputError(f"it is empty, but must be {kind.each}.")
    value = typed_number(cell) if isinstance(cell, str) else cell
    if not 0 <= value <= kind.high:
        raise InputError(f"it must be {kind.each}, not {quoted(cell)}.")
    return value
