"""What was read from an uploaded table, with menus for the part that each column plays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from metabounds.core.files.choices import ColumnChoices, without_hint
from metabounds.core.files.table_file import Preview
from metabounds.core.support.errors import InputError, quoted
from metabounds.core.support.wording import counted

from ..state.markdown import literal
from ..state.page_state import PageState
from . import controls, details
from .binding import bind_options
from .kept_upload import KeptUpload, Reading

T = TypeVar("T")
Look = Callable[[bytes, ColumnChoices], Preview | None]
_COLUMNS_SHOWN = 8


def without_flags(read: Callable[[bytes, Any], T]) -> Callable[[bytes, Any], T]:
    """The reader, with refusals that leave out their advice for the command line."""

    def read_for_page(content: bytes, choices: Any) -> T:
        try:
            return read(content, choices)
        except InputError as error:
            raise InputError(without_hint(str(error))) from None

    return read_for_page


def table_reading(
    state: PageState, upload: KeptUpload[Any], look: Look, features: Sequence[str] = (),
    ask: Callable[[Preview, ColumnChoices], None] = lambda preview, choices: None,
) -> None:  # fmt: skip
    """Of the latest file, even if it was refused.

    `features` are those that were read from it, and `ask` draws further controls above the menus.
    """
    if not (latest := upload.latest):
        return
    if preview := _preview(upload.id, latest, look):
        ask(preview, latest.choices or ColumnChoices())
        _menus_and_rows(state, upload, latest, preview, features)
    if latest.refusal and (shown := upload.shown):
        earlier = (state, shown.name, shown.content, shown.choices)
        label = f"Back to {literal(shown.name)}, as it was read"
        st.button(label, key=state.key(f"{upload.id}-back"), on_click=upload.take, args=earlier)


def _menus_and_rows(
    state: PageState, upload: KeptUpload[Any], latest: Reading[Any], preview: Preview,
    features: Sequence[str],
) -> None:  # fmt: skip
    choices, parts = latest.choices or ColumnChoices(), preview.parts
    features = features if choices.features is None else choices.features
    with st.container(key=f"{upload.id}-reading", gap="xsmall"):
        with st.container(horizontal=True, gap="small"):
            for part in parts.names:
                _part_menu(state, upload, preview, choices, part, part in parts.optional)
            if parts.has_features:
                _feature_menu(state, upload, preview, choices, features)
        _first_rows(preview, features)


def _preview(id: str, reading: Reading[Any], look: Look) -> Preview | None:
    """Kept, since a large workbook takes seconds to open."""
    choices = reading.choices or ColumnChoices()
    mark = (hash(reading.content), choices.columns, choices.kind)
    kept: tuple[object, Preview | None] = st.session_state.get(f"preview {id}", (None, None))
    if kept[0] != mark:
        kept = mark, look(reading.content, choices)
        st.session_state[f"preview {id}"] = kept
    return kept[1]


def _part_menu(
    state: PageState, upload: KeptUpload[Any], preview: Preview, choices: ColumnChoices, part: str,
    is_optional: bool,
) -> None:  # fmt: skip
    options = {"": "None: each row is a task"} if is_optional else {}
    options |= {label: label for label in preview.labels}
    current = preview.columns.get(part, "" if choices.columns.get(part) == "" else None)
    controls.choose(
        st.selectbox, state, f"{upload.id}-column-{part}", f"Column for `{part}`", options, current,
        lambda label: upload.choose(state, choices.with_column(part, label)),
        placeholder="Choose one" if not is_optional else "None found", width=200,
    )  # fmt: skip


def _feature_menu(
    state: PageState, upload: KeptUpload[Any], preview: Preview, choices: ColumnChoices,
    features: Sequence[str],
) -> None:  # fmt: skip
    options = {label: label for label in preview.labels if label not in preview.columns.values()}

    def choose(labels: list[str]) -> None:
        upload.choose(state, replace(choices, features=tuple(labels)))

    current = [label for label in features if label in options]
    st.multiselect(
        "Features",
        placeholder="Every other column of numbers" if choices.features is None else "Choose some",
        **bind_options(state, f"{upload.id}-features", current, choose, options, menu=False),
    )


def _first_rows(preview: Preview, features: Sequence[str]) -> None:
    played = dict.fromkeys(features, "feature")
    played |= {label: part for part, label in preview.columns.items()}
    labels = preview.labels
    # A wide table shows the columns that are used, and then as many others as fit.
    named = preview.columns.values()
    by_use = sorted(
        range(len(labels)), key=lambda at: (labels[at] not in named, labels[at] not in played)
    )
    headings = {
        place: f"{_cell(labels[place])} :gray[→ {played.get(labels[place], 'not used')}]"
        + "\u200b" * index  # two long headings may be cut to the same text
        for index, place in enumerate(sorted(by_use[:_COLUMNS_SHOWN]))
    }
    details.table(
        [
            {"Row": str(number)} | {heading: _cell(row[at]) for at, heading in headings.items()}
            for number, row in preview.rows.items()
        ]
    )
    if (more := len(labels) - len(headings)) > 0:
        st.caption(f"The menus also have the table's {counted(more, 'other column')}.")


def _cell(text: str) -> str:
    return literal(quoted(text)[1:-1])
