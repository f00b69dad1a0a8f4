"""What a scenario's topic, and its chosen figure, say about it.

Which parameters a caption states: those that decide its figure.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import cast

from ..analysis.evaluation import point_needs, sweep_needs
from ..bounds.parameters import CHI_VALUES, INPUTS, KL_VALUES
from ..bounds.user import TERM_INPUTS
from ..figures.description import Figure
from ..problems.problem import Preset
from ..problems.yardsticks import YARDSTICKS
from ..scenario import Scenario, bounds_of, is_simulated, problem_of
from ..scenario.registry import SCHEMAS
from ..scenario.setting import setting_names
from ..support.memo import recording
from ..support.workload import Workload
from .charts.curves import with_families
from .model.topic import Topic
from .model.view import ExplainedFigure, Names, View, framed
from .text.notes import about_errors
from .text.omissions import Drawn

TOPICS = cast(Mapping[str, Topic], SCHEMAS)


def topic_of(scenario: Scenario) -> Topic:
    return TOPICS[scenario.page]


def view_of(scenario: Scenario) -> View:
    return topic_of(scenario).figures[scenario.figure]


def drawn_of(scenario: Scenario) -> Drawn:
    """Return the scenario's figure, with its key, title and zoom, and the bounds that it shows."""
    drawn = Drawn.of(view_of(scenario), scenario)
    return replace(drawn, figure=framed(with_families(drawn.figure, scenario), scenario))


def figure_of(scenario: Scenario) -> Figure:
    """Return the figure to export. With no notes beside it, it names what does not apply."""
    return drawn_of(scenario).noted()


def explain(scenario: Scenario) -> ExplainedFigure:
    """Return the scenario's figure with the line, the notes and the table that a page shows."""
    view, drawn = view_of(scenario), drawn_of(scenario)
    not_applying = drawn.not_applying()
    notes = [*view.notes(scenario, drawn.figure), *not_applying, *drawn.left_out()]
    notes += simulation_notes(scenario, drawn.figure)
    return ExplainedFigure(
        drawn.figure, view.takeaway(scenario), notes, view.rows(scenario),
        is_markdown=True, not_applying=not_applying,
    )  # fmt: skip


def simulation_notes(scenario: Scenario, drawn: Figure) -> list[str]:
    return [about_errors(scenario, drawn)] if _shows_estimates(scenario) else []


def _shows_estimates(scenario: Scenario) -> bool:
    return (
        is_simulated(scenario) and view_of(scenario).of_problem and not view_of(scenario).per_draw
    )


def question_of(scenario: Scenario) -> str:
    return view_of(scenario).question or topic_of(scenario).question


def controls_of(scenario: Scenario) -> Names:
    """The controls that stay on screen while presenting: the chosen ones, or the figure's own."""
    return view_of(scenario).controls(scenario) if scenario.controls is None else scenario.controls


def presets_of(scenario: Scenario) -> Mapping[str, Preset]:
    return (problem_of(scenario) or topic_of(scenario)).presets


def matching_preset(scenario: Scenario) -> str | None:
    """The id of the most particular preset that the scenario fits."""
    fitting = {id: x for id, x in presets_of(scenario).items() if x.matches(scenario)}
    return max(fitting, key=lambda id: len(fitting[id].values), default=None)


def workload(scenario: Scenario, frames: bool = False) -> Workload:
    """What its figure, and with `frames` its HTML export's slider, still needs."""
    view = view_of(scenario)
    if frames and view.sweeps and scenario.drag != "none":
        return Workload.of(sweep_needs(scenario, frames=True))
    for_notes = point_needs(scenario.replace(bounds=())) if _shows_estimates(scenario) else ()
    return Workload.of(chain(view.needs(scenario), for_notes))


def bounds_shown(scenario: Scenario) -> list[str]:
    """Return the ids of the bounds that the scenario's figure really draws."""
    return list(drawn_of(scenario).shown)


def inputs_read(scenario: Scenario, ids: Iterable[str]) -> set[str]:
    """Return the inputs that these bounds read for the scenario's figure and its table.

    A written formula always reads the same ones. A Python function may read others at other
    settings, so it is watched while the figure is drawn.
    """
    bounds = [bounds_of(scenario)[id] for id in ids]
    read = {name for bound in bounds if not bound.is_python for name in bound.reads}
    if watched := [bound.id for bound in bounds if bound.is_python]:
        with recording() as facts:
            view_of(scenario).draw(scenario)
            view_of(scenario).rows(scenario)
        read |= {name for id in watched for name in (*INPUTS, *TERM_INPUTS) if (id, name) in facts}
    return read


# They reach a figure only through a bound's formula. So do n and m, where there is no problem.
_OF_BOUNDS = ("delta", "c1", "c2", *KL_VALUES, *CHI_VALUES)


def setting_behind(
    scenario: Scenario, bounds: Iterable[str], also: Iterable[str] = ()
) -> list[str]:
    """Return the names of the setting, without the inputs that none of these bounds reads.

    A bound that the figure does not show counts for nothing. `also` names inputs that are drawn.
    """
    shown = bounds_shown(scenario) if (bounds := list(bounds)) else ()
    read = {*also, *inputs_read(scenario, (id for id in bounds if id in shown))}
    read |= {name for id in scenario.get("yardsticks", ()) for name in YARDSTICKS[id].reads}
    problem = problem_of(scenario)
    if not problem:  # a χ above 1 then takes the other bounds' guarantees away
        read |= {name for name in CHI_VALUES if scenario.get(name, 1) > 1}
    unread = {*_OF_BOUNDS, *(() if problem else ("n", "m"))} - read
    if problem and all(name in unread or scenario.get(name) is not None for name in KL_VALUES):
        unread |= set(problem.priors)
    return [name for name in setting_names(scenario) if name not in unread]
