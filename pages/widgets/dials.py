"""Sliders that move the figure during a drag. Each has a box for its exact value, and can play."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import streamlit as st

from metabounds.core.analysis.evaluation import current_value
from metabounds.core.readers.typed import as_typed
from metabounds.core.support.parameters import Number
from metabounds.core.support.wording import exact, number

from ..state.following import expects_moves, following, redraw_following
from ..state.page_state import PageState
from .component import live_context, mount
from .refusals import attempt, refusal_of


@dataclass(frozen=True, kw_only=True)
class Dial:
    parameter: Number[Any]
    value: float
    change: Callable[[object], None]  # takes a number, a number's text, or None for the default
    highest: float = math.inf
    tag: str = ""  # a word beside it: where its value comes from
    is_automatic: bool = False  # its value was not chosen, and so is shown rounded
    heading: str = ""  # of the group that it opens
    moves: Mapping[str, object] = field(default_factory=dict)  # sent with each of its own


def dial_of(state: PageState, name: str, automatic: float | None = None) -> Dial:
    """A parameter whose default is None shows the value in use, or else this `automatic` one."""
    scenario, tag = state.scenario, ""
    parameter, unset = scenario.number(name), scenario[name] is None
    if parameter.default is None and automatic is None:
        tag = "computed" if unset else "what-if"
    elif parameter.default is None:
        tag = "auto" if unset else "by hand"
    return Dial(
        parameter=parameter,
        value=automatic if unset and automatic is not None else current_value(scenario, name),
        change=lambda value: state.change(**{name: value}),
        highest=scenario.highest(name),
        tag=tag,
        is_automatic=unset,
    )


def draw_dials(state: PageState, name: str, dials: Callable[[], Sequence[Dial]]) -> None:
    """One component for all of them, which costs the server no more than one."""
    key = state.key(name)

    def apply(event: dict[str, Any]) -> None:
        state.touch()
        # The browser repeats an event until it hears back, in case the server has restarted.
        if st.session_state.get(f"heard {key}") != event["token"]:
            st.session_state[f"heard {key}"] = event["token"]
            by_name = {dial.parameter.name: dial for dial in dials()}
            for moved_name, value in event["moves"].items():
                if moved_name in by_name:
                    _move(state, by_name[moved_name], value)
        redraw_following(state)

    def draw() -> None:
        data = {
            "context": live_context(state.scenario),
            "heard": st.session_state.get(f"heard {key}"),
            "sender": sender,
            "dials": [_described(state, dial) for dial in dials()],
        }
        mount("dials", key, json.dumps(data).encode(), apply)

    # An event from inside a fragment would wait for slow work to end, where it should end it.
    sender = f"sender-{key}" if expects_moves() else ""
    if sender:
        mount("sender", sender, sender.encode(), apply)
    following(draw)


def _move(state: PageState, dial: Dial, value: object) -> None:
    def change() -> None:
        dial.change(as_typed(dial.parameter, value) if isinstance(value, str) else value)

    name, typed = dial.parameter.name, value if isinstance(value, str) else ""
    attempt(state, state.key(name), typed, {name: dial.parameter.symbol}, change)


def _described(state: PageState, dial: Dial) -> dict[str, object]:
    parameter, refusal = dial.parameter, refusal_of(state, state.key(dial.parameter.name))
    text = number(dial.value) if dial.is_automatic else exact(dial.value)
    if not dial.is_automatic and float(f"{dial.value:.12g}") != dial.value:
        text = repr(dial.value)  # all its digits, or it could pass for a stop
    return {
        "key": state.key(parameter.name),
        "name": parameter.name,
        "symbol": parameter.symbol,
        "label": parameter.caption if parameter.label else parameter.symbol,
        "help": f"{parameter.help} Allowed: {parameter.allowed}.",
        "stops": _labelled(parameter.stops, dial.highest, dial.value, text),
        "value": dial.value,
        "text": text,
        "tag": dial.tag,
        "resets": bool(dial.tag) and not dial.is_automatic,
        "heading": dial.heading,
        "moves": dial.moves,
        "refusal": refusal and [refusal.message, refusal.typed],
    }


@lru_cache(maxsize=1024)
def _labelled(
    stops: tuple[float, ...], highest: float, value: float, text: str
) -> list[tuple[float, str]]:
    labels = {stop: exact(stop) for stop in stops if stop <= highest}
    return sorted((labels | {value: text}).items())
