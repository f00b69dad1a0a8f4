"""Which parameters a caption states: those that decide its figure."""

from collections.abc import Iterable

from ...bounds.parameters import CHI_VALUES, KL_VALUES
from ...problems.yardsticks import YARDSTICKS
from ...scenario import Scenario, problem_of
from ...scenario.setting import setting_names
from .lookup import bounds_shown, inputs_read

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
