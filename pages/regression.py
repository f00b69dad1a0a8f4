"""`/regression`: GOHP with SVGD, on simulated tasks or a user's table."""

from functools import partial

import streamlit as st

from core.assets import asset_text
from core.errors import InputError
from core.files.sample_table import EXAMPLE, Samples, read_samples
from core.learning.regression.environments import ENVIRONMENTS
from core.learning.regression.experiment import RUN
from core.learning.regression.sources import from_table, usual_m
from core.page_settings.regression import SIMULATED, TRAINING
from core.scenario import Scenario
from core.views.regression.tasks import table_panel
from core.views.regression.training import PREDICTIONS, panels

from .common import controls, training
from .common.binding import bind
from .common.state import PageState
from .common.text import plain
from .common.training_session import Upload, show_tasks, shown_tab

_PAGE = "regression"
_EXAMPLE_NAME = EXAMPLE.rpartition("/")[2]
_TRAINER = training.Trainer(
    function=RUN,
    panels=panels,
    setting=lambda scenario, uploaded: TRAINING if uploaded else (*SIMULATED, *TRAINING),
    used=lambda report: report.curves.used,
)
_DEFAULT_M = 0  # its place on the slider


class _Table:
    """Kept apart from the uploader, which forgets its file when the page is left."""

    name = ""
    content = b""
    samples: Samples | None = None
    clearings = 0  # in the uploader's key, since only a new uploader is empty


def render() -> None:
    training.render(_PAGE, _sidebar, _TRAINER, _upload, _notation)


def _table() -> _Table:
    table: _Table = st.session_state.setdefault("regression table", _Table())
    return table


def _upload(state: PageState) -> Upload | None:
    table = _table()
    if table.samples is None:
        return None
    tasks = partial(table_panel, table.samples, state.scenario)
    return Upload(table.name, table.content, {"Tasks": tasks})


def _sidebar(state: PageState) -> None:
    table, scenario = _table(), state.scenario
    if shown_tab(_PAGE) == PREDICTIONS:
        controls.slider(state, "shown_task")
    if table.samples is None:
        controls.switch(state, "env")
        controls.slider(state, "n")
    else:
        st.markdown(f"**Tasks from** {plain(table.name)}")
        if table.name == _EXAMPLE_NAME:
            st.caption("The Pacific's surface in °C, one task a year. NOAA, public domain.")
        st.button("Back to simulated tasks", on_click=_open, args=(state, "", None))
    _m_slider(state)
    learners = set(scenario.methods) - {"scratch"}
    for name in (*(("steps", "hyper_prior_weight") if learners else ()), "seeds"):
        controls.slider(state, name)
    with controls.folded(state, "Your own table", "table") as section:
        if section.open:
            _table_controls(state)
    with controls.folded(state, "Methods, model and optimiser", "model") as section:
        if section.open:
            controls.typing_switch(state)
            controls.checklist(state, "methods")
            controls.text_box(state, "hidden")
            meta = ("learning_rate", "weight_draws", "tasks_per_step") if learners else ()
            own = ("c1",) if "gohp" in learners else ()
            for name in ("seed", "test_tasks", "particles", *meta, *own):
                controls.slider(state, name)
            for name in ("fit_steps", "fit_prior_weight"):
                controls.slider(state, name)


def _m_slider(state: PageState) -> None:
    """It has one more stop than the usual slider: the default, which depends on the tasks."""
    parameter, m = state.scenario.number("m"), state.scenario["m"] or _DEFAULT_M
    if controls.is_typing():
        controls.text_box(state, "m", parameter.caption)
        return
    usual = f"auto ({_usual_m(state)})"
    st.select_slider(
        parameter.caption,
        options=sorted({_DEFAULT_M, m, *parameter.stops}),
        format_func=lambda stop: usual if stop == _DEFAULT_M else str(stop),
        help=parameter.help,
        **bind(state, "m", m, lambda new: state.change(m=new or None)),
    )


def _usual_m(state: PageState) -> int:
    samples = _table().samples
    return usual_m(samples) if samples else ENVIRONMENTS[state.scenario.env].m


def _table_controls(state: PageState) -> None:
    key, example = state.key(f"table-{_table().clearings}"), asset_text(EXAMPLE).encode()

    def open_file() -> None:
        state.touch()
        if (file := st.session_state[key]) is not None:
            _open(state, file.name, file.getvalue())

    st.container(key="samples-file").file_uploader(
        "CSV, TSV or xlsx with one row a sample: its `task`, its `y`, and its features",
        key=key,
        on_change=open_file,
    )
    st.button("Try the example", on_click=_open, args=(state, _EXAMPLE_NAME, example))
    st.download_button(
        "Download the example", example, _EXAMPLE_NAME, "text/csv", on_click="ignore"
    )


def _open(state: PageState, name: str, content: bytes | None) -> None:
    table = _table()
    table.clearings += 1
    try:
        samples = None if content is None else read_samples(content)
        if samples:  # a table that no setting suits is refused at once
            from_table(samples, Scenario(page=_PAGE, particles=1, weight_draws=1))
    except InputError as error:
        state.refuse(f"{name}: {error}")
        return
    table.name, table.content, table.samples = name, content or b"", samples
    state.change(xrange=None, yrange=None)
    show_tasks(_PAGE)


def _notation(state: PageState) -> None:
    with controls.folded(state, "The methods and their symbols", "notation") as section:
        if section.open:
            st.markdown(asset_text("notation/regression.md"))
