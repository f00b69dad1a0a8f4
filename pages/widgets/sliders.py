"""Sliders that move the figure during a drag. Each has a box for its exact value, and can play.

The sliders that shape a list of tasks.
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from metabounds.core.analysis.evaluation import current_value
from metabounds.core.readers.typed import as_typed
from metabounds.core.support.parameters import Number
from metabounds.core.support.wording import exact, number
from metabounds.core.topics.model.task_shape import (
    SHAPING,
    Shaping,
    reshaped,
    shape_of,
    task_weights,
)

from ..state.user_tasks import keep_shape, wished_shape
from ..sync.following import expects_moves, following, redraw_following
from ..sync.page_state import PageState
from .component import live_context, mount
from .refusals import attempt, refusal_of


@dataclass(frozen=True, kw_only=True)
class Slider:
    parameter: Number[Any]
    value: float
    change: Callable[[object], None]  # takes a number, a number's text, or None for the default
    highest: float = math.inf
    tag: str = ""  # a word beside it: where its value comes from
    is_automatic: bool = False  # its value was not chosen, and so is shown rounded
    heading: str = ""  # of the group that it opens
    moves: Mapping[str, object] = field(default_factory=dict)  # sent with each of its own


def slider_of(state: PageState, name: str, automatic: float | None = None) -> Slider:
    """A parameter whose default is None shows the value in use, or else this `automatic` one."""
    scenario, tag = state.scenario, ""
    parameter, unset = scenario.number(name), scenario[name] is None
    if parameter.default is None and automatic is None:
        tag = "computed" if unset else "what-if"
    elif parameter.default is None:
        tag = "auto" if unset else "by hand"
    return Slider(
        parameter=parameter,
        value=automatic if unset and automatic is not None else current_value(scenario, name),
        change=lambda value: state.change(**{name: value}),
        highest=scenario.highest(name),
        tag=tag,
        is_automatic=unset,
    )


def draw_sliders(state: PageState, name: str, sliders: Callable[[], Sequence[Slider]]) -> None:
    """One component for all of them, which costs the server no more than one."""
    key = state.key(name)

    def apply(event: dict[str, Any]) -> None:
        state.touch()
        # The browser repeats an event until it hears back, in case the server has restarted.
        if st.session_state.get(f"heard {key}") != event["token"]:
            st.session_state[f"heard {key}"] = event["token"]
            by_name = {slider.parameter.name: slider for slider in sliders()}
            for moved_name, value in event["moves"].items():
                if moved_name in by_name:
                    _move(state, by_name[moved_name], value)
        redraw_following(state)

    def draw() -> None:
        data = {
            "context": live_context(state.scenario),
            "heard": st.session_state.get(f"heard {key}"),
            "sender": sender,
            "sliders": [_described(state, slider) for slider in sliders()],
        }
        mount("sliders", key, json.dumps(data).encode(), apply)

    # An event from inside a fragment would wait for slow work to end, where it should end it.
    sender = f"sender-{key}" if expects_moves() else ""
    if sender:
        mount("sender", sender, sender.encode(), apply)
    following(draw)


def _move(state: PageState, slider: Slider, value: object) -> None:
    def change() -> None:
        slider.change(as_typed(slider.parameter, value) if isinstance(value, str) else value)

    name, typed = slider.parameter.name, value if isinstance(value, str) else ""
    attempt(state, state.key(name), typed, {name: slider.parameter.symbol}, change)


def _described(state: PageState, slider: Slider) -> dict[str, object]:
    parameter, refusal = slider.parameter, refusal_of(state, state.key(slider.parameter.name))
    text = number(slider.value) if slider.is_automatic else exact(slider.value)
    if not slider.is_automatic and float(f"{slider.value:.12g}") != slider.value:
        text = repr(slider.value)  # all its digits, or it could pass for a stop
    return {
        "key": state.key(parameter.name),
        "name": parameter.name,
        "symbol": parameter.symbol,
        "label": parameter.caption if parameter.label else parameter.symbol,
        "help": f"{parameter.help} Allowed: {parameter.allowed}.",
        "stops": _labelled(parameter.stops, slider.highest, slider.value, text),
        "value": slider.value,
        "text": text,
        "tag": slider.tag,
        "resets": bool(slider.tag) and not slider.is_automatic,
        "heading": slider.heading,
        "moves": slider.moves,
        "refusal": refusal and [refusal.message, refusal.typed],
    }


@lru_cache(maxsize=1024)
def _labelled(
    stops: tuple[float, ...], highest: float, value: float, text: str
) -> list[tuple[float, str]]:
    labels = {stop: exact(stop) for stop in stops if stop <= highest}
    return sorted((labels | {value: text}).items())


def shape_sliders(state: PageState) -> list[Slider]:
    """None on a page without such a list."""
    if not task_weights(state.scenario):
        return []

    def change(name: str, value: object) -> None:
        if value is not None:
            moves = wished_shape(state.scenario).moves_beside(name) | {name: value}
            shape, changes = reshaped(state.scenario, moves)
            keep_shape(state.scenario, shape)
            state.change(**changes)

    in_use, wished = shape_of(state.scenario), wished_shape(state.scenario)
    return [
        Slider(
            parameter=parameter,
            value=getattr(in_use, name),
            change=partial(change, name),
            highest=-1 if parameter is Shaping.spread and in_use.kinds == 1 else math.inf,
            moves=wished.moves_beside(name),
        )
        for name, parameter in SHAPING.items()
    ]
