"""A widget's arguments, so that it shows a value and hands the user's changes to `apply`.

With each event, the browser sends what it holds for every widget. If we have changed a value
or an option's label meanwhile, the old one would pass for the user's choice. So that widget is
replaced by a new one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from .page_state import PageState

Apply = Callable[[Any], object]


@dataclass
class _Widget:
    value: object  # as the browser has it
    replacements: int = 0
    moved: bool = False  # by the user, since it was last drawn
    labels: object = None  # the browser names its choice by its label


def bind(state: PageState, name: str, value: object, apply: Apply) -> dict[str, Any]:
    """For sliders, toggles and text boxes."""
    return _bound(state.key(name), value, apply, {"value": value})


def bind_options(
    state: PageState, name: str, value: object, apply: Apply, options: Mapping[Any, str], menu: bool
) -> dict[str, Any]:
    """For pills, segmented controls and checklists, or else a `menu`. `options` has the labels."""
    place = list(options).index(value) if menu and value in options else None
    start = {"index": place} if menu else {"default": value}
    shown = {"options": list(options), "format_func": options.__getitem__}
    return shown | _bound(state.key(name), value, apply, start, dict(options))


def _bound(
    name: str, value: object, apply: Apply, start: dict[str, Any], labels: object = None
) -> dict[str, Any]:
    widget: _Widget = st.session_state.setdefault(f"widget {name}", _Widget(value, labels=labels))

    def key() -> str:
        return f"{name}--{widget.replacements}" if widget.replacements else name

    if widget.labels != labels:
        widget.replacements, widget.labels = widget.replacements + 1, labels
    elif widget.value != value:
        if widget.moved:  # we refused or tidied the user's value, and a new widget would lose focus
            st.session_state[key()], start = value, {}
        else:
            widget.replacements += 1
    widget.value, widget.moved, shown = value, False, key()

    def changed() -> None:
        chosen = st.session_state[shown]
        if shown == key() and chosen != widget.value:
            widget.value, widget.moved = chosen, True
            apply(chosen)

    return {"key": shown, "on_change": changed} | start
