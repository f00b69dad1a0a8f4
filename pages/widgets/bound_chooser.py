"""The choice of bounds where no legend offers it: one button, with the catalogue behind it."""

from collections.abc import Mapping

import streamlit as st

from metabounds.core.analysis.maps import may_compete
from metabounds.core.scenario import bounds_of

from ..markdown import literal
from ..sync.binding import bind_options
from ..sync.page_state import PageState

_WIDTH = 400  # leaves the figure in sight


def bound_chooser(state: PageState) -> None:
    scenario = state.scenario
    offered = {id: x for id, x in scenario.options("bounds").items() if may_compete(scenario, id)}
    label = f"Bounds: {len(offered.keys() & scenario.bounds)} of {len(offered)}"
    with st.popover(label, key=state.key("bound-chooser"), width="stretch"):
        for family in dict.fromkeys(bounds_of(scenario)[id].family for id in offered):
            members = {
                id: literal(offered[id])
                for id in offered
                if bounds_of(scenario)[id].family is family
            }
            with st.container(width=_WIDTH, gap="xsmall"):
                st.markdown(f"**{family.name}.** :gray[{family.explanation}]")
                _pills(state, family.name, members)


def _pills(state: PageState, name: str, members: Mapping[str, str]) -> None:
    def apply(chosen: list[str]) -> None:
        wanted = {*state.scenario.bounds} - {*members} | {*chosen}
        state.change(bounds=[id for id in state.scenario.options("bounds") if id in wanted])

    current = [id for id in state.scenario.bounds if id in members]
    st.pills(
        name, selection_mode="multi", label_visibility="collapsed",
        **bind_options(state, f"bounds-{name}", current, apply, members, menu=False),
    )  # fmt: skip
