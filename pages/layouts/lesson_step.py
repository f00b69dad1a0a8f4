"""One step of a lesson: its words, and its figure with the controls."""

from functools import partial
from typing import Any

import streamlit as st

from metabounds.core.lessons.lesson import Step, step_html
from metabounds.core.support.assets import asset_text
from metabounds.core.support.errors import InputError
from metabounds.core.topics.common.lookup import controls_of

from ..state.lesson_state import LessonState
from ..state.markdown import literal
from ..streamlit_internals import WHOLE_PAGE
from ..widgets.figure_block import figure_block
from ..widgets.work import computed
from . import presentation


def slide(state: LessonState, step: Step) -> None:
    if not step.has_figure:
        with st.container(key="lesson-slide"):
            _words(state, step)
        return
    words, picture = st.columns([2, 3], gap="medium")
    with words, st.container(key="lesson-words"):
        _words(state, step)
    with picture, st.container(key="lesson-picture"):
        _picture(state, fill=WHOLE_PAGE, large=state.scenario.present)


def preview(state: LessonState, step: Step) -> None:
    _words(state, step, fits=False)
    if step.has_figure:
        _picture(state)


def _picture(state: LessonState, **layout: Any) -> None:
    chosen = controls_of(state.scenario)
    layout["fixedBounds"] = "bounds" not in chosen
    exhibit = figure_block(
        state, "400px" if "fill" in layout else "330px", "caption" in chosen, False, **layout
    )
    if exhibit and (reason := " ".join(exhibit.not_applying)):
        st.caption(literal(reason))
    presentation.control_row(state)


def _body(state: LessonState, step: Step) -> str:
    html = partial(step_html, step, current=state.scenario)
    shown = f'{html("text")}<div class="lesson-question">{html("question")}</div>'
    if state.answered:
        shown += f'<div class="lesson-answer" role="status">{html("answer")}</div>'
    return shown


def _words(state: LessonState, step: Step, fits: bool = True) -> None:
    current, html = state.scenario, f"<h1>{step_html(step, 'title')}</h1>"
    slot = st.container()
    hint = "It is for the numbers in this step's text."
    if is_ready := computed(state, step.workload(current), "texts", hint):
        try:
            html += _body(state, step)
        except InputError as error:  # a plugin's formula may be LaTeX that cannot be converted
            st.error(literal(str(error)))
    with slot:
        mount = st.components.v2.component("words", js=asset_text("words.js"), isolate_styles=False)
        mount(data={"html": html, "fits": fits}, key="words")
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_ready and step.answer:
            st.button(
                "Hide the answer" if state.answered else "Show the answer",
                key="show-answer",
                type="secondary" if state.answered else "primary",
                on_click=lambda: state.go(state.id, state.place, not state.answered),
            )
        if state.has_left_the_text:
            st.button(
                "Back to the text's setting",
                key="reset-step",
                type="tertiary",
                icon=":material/undo:",
                help="The figure has moved from the setting that the words describe.",
                on_click=lambda: state.go(state.id, state.place, state.answered),
            )
        elif fits and not current.present:
            answering = ", and A shows the answer" if step.answer else ""
            st.caption(f"← and → change the step{answering}.", width="content")
