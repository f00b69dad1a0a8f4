"""Controls for the Bernoulli environment and its priors."""

from typing import Any

import pandas as pd
import streamlit as st

from core.bernoulli.environment import spread_means
from core.evaluation import current_value
from core.presets import PRESETS, matching_preset
from core.scenario import Scenario
from core.views.promises import is_what_if
from core.views.tasks import tasks

from . import controls
from .chart import chart
from .state import PageState

_KL_VALUES = ("kl_env", "kl_task")
_OWN = "own"


def preset_menu(state: PageState) -> None:
    current = matching_preset(state.scenario) or _OWN
    st.selectbox(
        "Environment",
        options=[*PRESETS, _OWN] if current == _OWN else list(PRESETS),
        format_func=lambda id: PRESETS[id].label if id in PRESETS else "Your own tasks",
        **controls.bind(
            state,
            "preset",
            current,
            lambda id: id in PRESETS and state.change(**PRESETS[id].changes),
        ),
    )


def task_controls(state: PageState) -> None:
    chart(state, tasks(state.scenario.replace(title=None)), "tasks", "130px")
    # A switch, not an expander, whose border would leave the table too little width.
    if st.toggle("Change the tasks", key=state.key("fold-tasks"), on_change=state.touch):
        _shape_sliders(state)
        _task_table(state)


def kl_controls(state: PageState) -> None:
    scenario = state.scenario

    def set_mode(mode: str) -> None:
        held = {name: f"{current_value(state.scenario, name):.3g}" for name in _KL_VALUES}
        state.change(**(held if mode == "What-if" else dict.fromkeys(_KL_VALUES)))

    st.segmented_control(
        "KL values",
        options=["Computed", "What-if"],
        required=True,
        help="Computed: the learner's own, from the prior. What-if: set by hand, and no guarantee "
        "for this learner. Moving a KL slider makes it a what-if.",
        **controls.bind(
            state, "kl-mode", "What-if" if is_what_if(scenario) else "Computed", set_mode
        ),
    )
    if any(scenario[name] is None for name in _KL_VALUES):
        controls.switch(state, "prior")
        if scenario.prior == "learned":
            controls.slider(state, "concentration")
    for name in _KL_VALUES:
        controls.slider(state, name)


def _shape_sliders(state: PageState) -> None:
    """They only write `probs` and `means`, and are read back from them."""
    probs, means = state.scenario.probs, state.scenario.means
    shape: dict[str, Any] = {
        "tasks": len(means),
        "centre": round((max(means) + min(means)) / 2, 3),
        "spread": round(max(means) - min(means), 3),
    }

    def reshape(name: str, value: Any) -> None:
        new = shape | {name: value}
        if name == "centre":  # narrow the spread if it must, so that the centre can reach an end
            new["spread"] = min(new["spread"], 2 * value, 2 * (1 - value))
        if name == "tasks" and len(means) == 1:
            new["spread"] = 0.5
        equal = [1 / new["tasks"]] * new["tasks"]
        state.change(probs=equal if name == "tasks" else probs, means=spread_means(**new))

    def bound(name: str) -> dict[str, Any]:
        return controls.bind(
            state, f"shape-{name}", shape[name], lambda value: reshape(name, value)
        )

    most = Scenario.means.most
    st.slider("Number of tasks", 1, most, help="Makes them equally likely.", **bound("tasks"))
    st.slider("Centre of their means", 0.0, 1.0, step=0.01, **bound("centre"))
    st.slider(
        "Spread of their means", 0.0, 1.0, step=0.01, disabled=len(means) == 1,
        help="From the smallest mean to the largest. They are spaced evenly.", **bound("spread"),
    )  # fmt: skip


def _task_table(state: PageState) -> None:
    scenario = state.scenario
    # A new key for new tasks, or the editor would apply its old edits to them.
    key = state.key(f"table-{hash((scenario.probs, scenario.means))}")
    pairs = zip(scenario.probs, scenario.means, strict=True)
    rows = [{"probs": prob, "means": mean} for prob, mean in pairs]

    def apply() -> None:
        edits = st.session_state[key]
        kept = [
            row | edits["edited_rows"].get(i, {})
            for i, row in enumerate(rows)
            if i not in edits["deleted_rows"]
        ]
        # A new row counts once both of its cells are filled.
        added = [row for row in edits["added_rows"] if None not in map(row.get, ("probs", "means"))]
        state.change(**{name: [row[name] for row in kept + added] for name in ("probs", "means")})

    st.data_editor(
        pd.DataFrame(rows),
        key=key,
        on_change=apply,
        num_rows="dynamic",
        hide_index=True,
        column_config={
            kind.name: st.column_config.NumberColumn(
                kind.label, help=kind.help, format="plain", width=100
            )
            for kind in (Scenario.probs, Scenario.means)
        },
    )
