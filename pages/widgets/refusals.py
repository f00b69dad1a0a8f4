"""A refusal stands beside the control that caused it, and calls that by its label on screen."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st

from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError

from ..sync.page_state import PageState


@dataclass(frozen=True)
class Refusal:
    message: str
    typed: str  # it stays in its box, to be mended
    scenario: Scenario  # it lasts until this changes


def attempt(
    state: PageState, key: str, typed: str, labels: Mapping[str, str], change: Callable[[], object]
) -> None:
    """Makes a control's `change`. `labels` replace parameters' names in any refusal."""
    try:
        change()
    except InputError as error:
        state.refuse(str(error))
    message, state.refusals = " ".join(state.refusals), []
    st.session_state[f"refusal {key}"] = Refusal(labelled(message, labels), typed, state.scenario)


def labelled(message: str, labels: Mapping[str, str]) -> str:
    for name, label in labels.items():
        message = re.sub(rf"^(In )?{name}\b", rf"\g<1>{label}", message)
    return message


def refusal_of(state: PageState, key: str, name: str = "") -> Refusal | None:
    """With a `name`, it lasts until that parameter changes, whatever the others do."""
    refusal: Refusal | None = st.session_state.get(f"refusal {key}")
    if not refusal or not refusal.message:
        return None
    then, now = refusal.scenario, state.scenario
    return refusal if (then.get(name) == now.get(name) if name else then == now) else None
