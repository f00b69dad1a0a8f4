"""The scenario's own graph, with its best cover."""

from dataclasses import replace

import numpy as np

from ...figures.description import Drawing
from ...graphs.groups import FIXED_EDGES
from ...scenario import Scenario
from ..model.view import View
from .costs import (
    BESIDE_THE_GRAPH,
    COSTS_SUBJECT,
    MUTUAL,
    chi_in_words,
    cost_in_words,
    cost_rows,
    costs,
    group_of,
)
from .picture import cover_picture, ring

HOW_TO_READ = (
    "An edge joins dependent tasks. No colour is at both ends of an edge, and each task's colours "
    "weigh 1 in all."
)
_MOST_DRAWN, _EXCERPT = 30, 12
_TWO_RINGS = np.r_[ring(5), ring(5, 0.52), 0]


def _shape_names(scenario: Scenario) -> tuple[str, ...]:
    return ("graph", "n") if scenario.graph in FIXED_EDGES else ("graph", "block", "n")


def graph_names(scenario: Scenario) -> tuple[str, ...]:
    return (*_shape_names(scenario), *BESIDE_THE_GRAPH)


def _shown(scenario: Scenario) -> int:
    size = group_of(scenario).size
    return size if size <= _MOST_DRAWN else _EXCERPT


def _draw(scenario: Scenario) -> Drawing:
    group, shown = group_of(scenario), _shown(scenario)
    is_open = scenario.graph == "chain" or shown < group.size
    places = (_TWO_RINGS if group.kind in FIXED_EDGES else ring(shown + is_open))[:shown]
    picture = cover_picture(group.graph(shown), group.cover(shown), places, group.chi)
    return replace(picture, note=f"{_what(scenario)} {HOW_TO_READ}")


def _what(scenario: Scenario) -> str:
    group, shown = group_of(scenario), _shown(scenario)
    groups = -(-scenario.n // group.size)
    which = f"One of {groups:,} independent groups" if groups > 1 else "The only group"
    short = f", cut short at n = {group.size:,}" if group.size < group.full_size else ""
    part = f": the first {shown} of its {group.size:,} tasks" if shown < group.size else ""
    return f"{which}{short}{part}."


def _takeaway(scenario: Scenario) -> str:
    return (
        f"The lightest such cover weighs χ* = {chi_in_words(group_of(scenario).chi)}, the "
        f"fractional chromatic number. {cost_in_words(costs(scenario))}"
    )


VIEW = View(
    name="The graph and χ*",
    draw=_draw,
    takeaway=_takeaway,
    subject=lambda scenario: (
        "A dependence graph of tasks, and its lightest exact fractional cover (Guan & Lu, "
        "Definitions 3.5 and 3.6). Each strip is an independent set, as wide as its weight."
    ),
    notes=lambda scenario, figure: [MUTUAL],
    rows=lambda scenario: cost_rows(costs(scenario)),
    caption_names=_shape_names,
    table_names=graph_names,
    table_subject=lambda scenario: COSTS_SUBJECT,
    controls=lambda scenario: ("graph",) if scenario.graph in FIXED_EDGES else ("graph", "block"),
)
