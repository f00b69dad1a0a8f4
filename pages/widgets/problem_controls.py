"""Controls for a problem: its presets, its tasks and its priors."""

from collections.abc import Collection

import streamlit as st

from metabounds.core.bounds.parameters import SIZES_AND_CONSTANTS
from metabounds.core.live.payloads import shown_of
from metabounds.core.scenario import Scenario, is_simulated, posed_problem
from metabounds.core.scenario.registry import PROBLEM
from metabounds.core.support.parameters import Choice
from metabounds.core.topics.compare import pictured
from metabounds.core.topics.lookup import matching_preset, presets_of
from metabounds.core.topics.model.task_shape import SHAPING, task_weights
from metabounds.core.topics.moves import preset_changes
from metabounds.core.topics.text.setting import in_words, that_matter

from ..state.user_tasks import keep_own_tasks, own_tasks
from ..sync.page_state import PageState
from ..sync.visit import this_visit
from . import controls, task_editor
from .chart import chart
from .controls import bound_chooser
from .sliders import draw_sliders, shape_sliders

_OWN = "own"
_KEPT_BY_EXAMPLES = ("bounds", "points", "title", "controls")


def problem_menu(state: PageState) -> None:
    """A problem's own values, such as typed tasks, come back when it is chosen again."""
    aside = this_visit().set_aside

    def choose(id: str) -> None:
        before = state.scenario
        own = [kind.name for kind in posed_problem(before).parameters]
        aside[f"problem {before.problem}"] = {k: x for k, x in before.changes().items() if k in own}
        state.change(**aside.get(f"problem {id}", {}) | {"problem": id})

    scenario = state.scenario
    options, current = scenario.options(PROBLEM.name), scenario.problem
    controls.choose(st.selectbox, state, PROBLEM.name, PROBLEM.label, options, current, choose)


def preset_menu(state: PageState) -> None:
    """Draw the menus of problems and of ready-made environments."""
    presets, current = presets_of(state.scenario), matching_preset(state.scenario) or _OWN
    if state.page == state.scenario.page:  # a lesson's tasks are not the visitor's
        keep_own_tasks(state.scenario)
    own = own_tasks(state.scenario)

    def choose(id: str) -> None:
        if id not in presets:
            state.jump(**own)
            return
        before, preset = state.scenario, presets[id]
        keep_own_tasks(before)
        state.jump(**preset_changes(before, preset))
        # The menu would jump back to a preset that is this one with some more values.
        for other in presets.values():
            if other.values.keys() > preset.values.keys() and other.matches(state.scenario):
                state.change(**dict.fromkeys(other.values.keys() - preset.values.keys()))
        _tell_other_changes(state, before)

    if PROBLEM.name in state.scenario.parameters:
        problem_menu(state)
    if presets:
        labels = {id: preset.label for id, preset in presets.items()}
        if own or current == _OWN:
            labels[_OWN] = "Your own tasks"
        controls.choose(st.selectbox, state, "preset", "Environment", labels, current, choose)


def load_example(state: PageState, example: Scenario) -> None:
    """Replace the whole setting and say what it was. The chosen lines and the title stay."""
    before = state.scenario
    kept = keep_own_tasks(before)
    shown = {name: before[name] for name in _KEPT_BY_EXAMPLES}
    state.load(example.replace(**shown))
    if example.figure != before.figure:
        state.move_title(before.figure, example.figure)
    _tell_other_changes(state, before)
    if any(example[name] != before[name] for name in kept):
        state.notices.append("“Your own tasks”, under Environment, brings your tasks back.")


def _tell_other_changes(state: PageState, before: Scenario) -> None:
    """Add notices of the sliders and the x axis that a preset or an example has changed."""
    after = state.scenario
    if names := [name for name in after.sliders if after[name] != before[name]]:
        now, then = in_words(after, names), in_words(before, names)
        state.notices = [*state.notices, f"This also set {now}. Before, you had {then}."]
    if after.x_sweep.name != before.x_sweep.name:
        now, then = (each.number(each.x_sweep.name).symbol for each in (after, before))
        state.notices = [*state.notices, f"This also put {now} on the x axis, in place of {then}."]


def task_picture(state: PageState, height: str) -> None:
    """It follows the sliders on its own page, which has it as a figure."""
    picture = pictured(state.scenario)
    shown, names = shown_of(picture), [*SHAPING, *posed_problem(picture).pictured]
    live = picture.page == state.scenario.page and {
        "query": {"figure": picture.figure},
        "only": names,
    }
    chart(state, shown.explained.figure, "tasks", height, shown.payload, live=live)


def task_controls(state: PageState, with_picture: bool = True, with_shape: bool = True) -> None:
    if is_simulated(state.scenario):
        _simulation_controls(state)
    elif with_picture:
        task_picture(state, "130px")
    weights, label = (
        task_weights(state.scenario),
        "Change the tasks" if with_shape else "Type the tasks",
    )
    # A switch, not an expander, whose border would leave the table too little width.
    if weights and st.toggle(label, key=state.key("fold-tasks"), on_change=state.touch):
        if with_shape:
            draw_sliders(state, "shape-sliders", lambda: shape_sliders(state))
        task_editor.render(state, weights)


def _simulation_controls(state: PageState) -> None:
    controls.count(state, "runs", "Runs for each point")
    if "draws" not in state.scenario.parameters:  # which has its own button for the seed
        st.button("Simulate again", on_click=lambda: state.change(seed=state.scenario.seed + 1))


def prior_controls(state: PageState) -> None:
    for name in that_matter(state.scenario, posed_problem(state.scenario).priors):
        is_choice = isinstance(state.scenario.parameters[name], Choice)
        (controls.switch if is_choice else controls.slider)(state, name)


def setting_controls(state: PageState, without: Collection[str] = ()) -> None:
    """The sidebar of the pages that share their setting with `/`."""
    problem = posed_problem(state.scenario)
    is_used = any(kind.name not in without for kind in problem.parameters)
    (preset_menu if is_used else problem_menu)(state)
    names = (*SIZES_AND_CONSTANTS, *problem.sliders)
    controls.sliders(state, [name for name in names if name not in without])
    if is_used:
        prior_controls(state)
    if "bounds" not in without:
        bound_chooser(state)
    if is_used:
        task_controls(state, with_picture=set(problem.pictured).isdisjoint(without))
