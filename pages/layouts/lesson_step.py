"""Drawing one step of a lesson: its words, and its figure with the controls.

`/lessons` shows a step as a slide, and the editor shows it as a preview. The words are the step's
title and its sections (text, question and answer), which `core/lessons/` renders as HTML and
`assets/words.js` puts on the page. The figure is drawn from `state.scenario`, the parameters as the
visitor has moved them, while the words describe the step's unmoved scenario.
"""

from functools import partial
from typing import Any

import streamlit as st

from metabounds.core.lessons.lesson import Step, step_html
from metabounds.core.support.errors import InputError
from metabounds.core.topics.lookup import controls_of

from ..markdown import literal
from ..state.lesson_state import LessonState
from ..streamlit_internals import WHOLE_PAGE, component_script
from ..widgets.figure_block import figure_block
from ..widgets.slow_work import computed
from . import presentation


def slide(state: LessonState, step: Step) -> None:
    """Draw the step across the page, with its words to the left of its figure if it has one."""
    if not step.has_figure:
        with st.container(key="lesson-slide"):
            _draw_words(state, step)
        return
    words, picture = st.columns([2, 3], gap="medium")
    with words, st.container(key="lesson-words"):
        _draw_words(state, step)
    with picture, st.container(key="lesson-picture"):
        _draw_figure(state, fill=WHOLE_PAGE, large=state.scenario.present)


def preview(state: LessonState, step: Step) -> None:
    """Draw the step in the editor's narrow column, with its words above its figure."""
    _draw_words(state, step, fits=False)
    if step.has_figure:
        _draw_figure(state)


def _draw_figure(state: LessonState, **layout: Any) -> None:
    """Draw the figure, and under it the controls that the step names.

    Two of those names are not widgets: `bounds` lets the legend choose bounds, and `caption` shows
    the figure's takeaway. A step has no room for the figure's notes, so it gives only the reason
    why a chosen bound has no curve. `layout` holds further options for the chart in the browser.
    """
    control_names = controls_of(state.scenario)
    layout["fixedBounds"] = "bounds" not in control_names
    height = "400px" if "fill" in layout else "330px"
    explained = figure_block(state, height, "caption" in control_names, notes=False, **layout)
    if explained and (reason := " ".join(explained.warnings)):
        st.caption(literal(reason))
    presentation.control_row(state)


def _sections_html(state: LessonState, step: Step) -> str:
    """Return the HTML of the step's text and question, and of its answer if that is shown."""
    html = partial(step_html, step, current=state.scenario)
    sections = f'{html("text")}<div class="lesson-question">{html("question")}</div>'
    if state.answered:
        sections += f'<div class="lesson-answer" role="status">{html("answer")}</div>'
    return sections


def _draw_words(state: LessonState, step: Step, fits: bool = True) -> None:
    """Draw the step's words, and the buttons that show the answer and reset the figure.

    Only the title is shown until the numbers that the words quote have been computed. With `fits`,
    the words shrink to fit the screen, as on a slide.
    """
    current, html = state.scenario, f"<h1>{step_html(step, 'title')}</h1>"
    # The words go above the progress bar or Compute button, but are only known after that.
    slot = st.container()
    hint = "The time goes into the numbers that this step's text quotes."
    if is_ready := computed(state, step.workload(current), "texts", hint):
        try:
            html += _sections_html(state, step)
        except InputError as error:  # A plugin's formula may be LaTeX that cannot be converted.
            st.error(literal(str(error)))
    with slot:
        mount = st.components.v2.component(
            "words", js=component_script("words.js"), isolate_styles=False
        )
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
                help="You have changed the figure, so the text no longer describes it. This "
                "undoes your changes.",
                on_click=lambda: state.go(state.id, state.place, state.answered),
            )
        elif fits and not current.present:
            answering = ", and A shows the answer" if step.answer else ""
            st.caption(f"The keys ← and → change the step{answering}.", width="content")
