"""Ties one of Streamlit's widgets to a value that we hold, so that no late event undoes a change.

With each event, the browser sends what it holds for every widget. If we have changed a value or an
option's label meanwhile, the old one would pass for the user's choice. So such a widget gets a new
key, which makes Streamlit replace it. Every widget that shows a page's value must be bound, as in
`st.toggle(label, **bind(state, name, value, apply))`. The sliders are our own, and need no binding.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from .page_state import PageState

# A function of this type receives the value that the user has chosen.
Apply = Callable[[Any], object]


@dataclass
class _Widget:
    """A record of what the session remembers of one bound widget.

    Attributes:
        value: The value that the browser holds for it.
        replacements: How often it has been replaced. This number is part of its key.
        moved: Whether the user has changed it since it was last drawn.
        labels: Its options' labels, which matter because the browser names a choice by its label.
    """

    value: object
    replacements: int = 0
    moved: bool = False
    labels: object = None


def bind(state: PageState, name: str, value: object, apply: Apply) -> dict[str, Any]:
    """Return the arguments that make a toggle or text box show `value`, and report to `apply`."""
    return _arguments(state.key(name), value, apply, {"value": value})


def bind_options(
    state: PageState, name: str, value: object, apply: Apply, options: Mapping[Any, str], menu: bool
) -> dict[str, Any]:
    """Return the arguments that make a widget with options show `value`, and report to `apply`.

    `options` maps each option to its label. Set `menu` for a select box, which takes its first
    value as an index. Pills, segmented controls and checklists take theirs as a default.
    """
    place = list(options).index(value) if menu and value in options else None
    start = {"index": place} if menu else {"default": value}
    choices = {"options": list(options), "format_func": options.__getitem__}
    return choices | _arguments(state.key(name), value, apply, start, dict(options))


def _arguments(
    name: str, value: object, apply: Apply, start: dict[str, Any], labels: object = None
) -> dict[str, Any]:
    """Return a widget's key and callback, with the `start` arguments that give its first value.

    The key is new if the labels have changed, or if something other than this widget has changed
    the value.
    """
    widget: _Widget = st.session_state.setdefault(f"widget {name}", _Widget(value, labels=labels))

    def current_key() -> str:
        return f"{name}--{widget.replacements}" if widget.replacements else name

    if widget.labels != labels:
        widget.replacements += 1
        widget.labels = labels
    elif widget.value != value:
        if widget.moved:
            # We refused or tidied the user's value. A new widget would lose the focus, so the old
            # one is corrected. Streamlit warns if it is then given a first value too.
            st.session_state[current_key()] = value
            start = {}
        else:
            widget.replacements += 1
    widget.value, widget.moved = value, False
    drawn_key = current_key()

    def on_change() -> None:
        """Apply the user's choice, unless it comes from a replaced widget or is nothing new."""
        chosen = st.session_state[drawn_key]
        if drawn_key == current_key() and chosen != widget.value:
            widget.value, widget.moved = chosen, True
            apply(chosen)

    return {"key": drawn_key, "on_change": on_change} | start
