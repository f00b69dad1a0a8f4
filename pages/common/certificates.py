"""A user's own table of tasks, and its certificates."""

from dataclasses import dataclass

import streamlit as st

from core.assets import asset_text
from core.certificates import certify
from core.errors import InputError
from core.files.task_table import EXAMPLE, Tasks, read_tasks
from core.views.formulas import certificates as view
from core.wording import exact

from . import details
from .chart import chart
from .export import export_button
from .state import PageState
from .text import plain


@dataclass
class _Upload:
    """Kept apart from the uploader, which forgets its file when the page is left."""

    name: str = ""
    tasks: Tasks | None = None
    problem: str = ""
    clearings: int = 0  # in the uploader's key, since only a new uploader is empty

    def read(self, name: str, content: bytes) -> None:
        try:
            self.tasks, self.name, self.problem = read_tasks(content), name, ""
        except InputError as error:
            kept = f" The results below are still those of {self.name}." if self.tasks else ""
            self.problem = f"{name}: {error}{kept}"

    def clear(self) -> None:
        self.tasks, self.problem = None, ""
        self.clearings += 1


def section(state: PageState) -> None:
    upload: _Upload = st.session_state.setdefault("table of tasks", _Upload())
    st.header("What do they certify for my own tasks?")
    _controls(state, upload)
    with st.container(key="table-problem"):
        if upload.problem:
            st.error(plain(upload.problem))
    if upload.tasks:
        with st.container(key="certificates"):
            _results(state, upload.name, upload.tasks)


def _controls(state: PageState, upload: _Upload) -> None:
    key, example = state.key(f"tasks-{upload.clearings}"), asset_text(EXAMPLE).encode()

    def open_file() -> None:
        state.touch()
        upload.problem = ""
        if (file := st.session_state[key]) is not None:
            upload.read(file.name, file.getvalue())

    def replace_with(content: bytes | None) -> None:
        state.touch()
        upload.clear()
        if content:
            upload.read(EXAMPLE, content)

    st.container(key="tasks-file").file_uploader(
        "A CSV, TSV or xlsx table with one row a task: its sample size `m`, its `train_loss` from "
        "0 to 1, its `kl` in nats, and optionally its name, `task`",
        key=key,
        on_change=open_file,
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.download_button("Download an example", example, EXAMPLE, "text/csv", on_click="ignore")
        st.button("Try the example", on_click=replace_with, args=(example,))
        if upload.tasks:
            st.button("Clear the table", on_click=replace_with, args=(None,))
        st.caption("The example's numbers are made-up.", width="content")


def _results(state: PageState, name: str, tasks: Tasks) -> None:
    # Hiding a curve above does not hide its certificate.
    found = certify(tasks, state.scenario.replace(bounds=None))
    st.markdown(
        f"n, m, ê and k come from {plain(name)}. The sidebar gives δ, C₁, C₂, χ and "
        f"**K = {exact(state.scenario['kl_env'])}**, which must be your own meta-learner's KL. "
        + view.size_rules_in_words(found)
    )
    details.table(view.certificate_rows(found))
    for text in view.unmet_conditions(found):
        st.info(plain(text))
    st.warning(view.CHOOSE_FIRST)
    bars = view.certificate_bars(found)
    with st.container(horizontal=True, horizontal_alignment="right"):
        export_button(state, bars, "certificates")
    chart(state, bars, "certificates", f"{180 + 32 * len(bars.rows)}px")
