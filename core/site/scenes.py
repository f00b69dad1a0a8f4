"""A step's figure before and after its answer: what the page holds, and what it loads later."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ..figures.screen.spec import Spec
from ..scenario import Scenario
from ..support.errors import InputError
from ..topics.common.lookup import view_of
from .controls import Control, scenario_at, typed_boxes
from .figures import figure_payload
from .packing import SharedValues
from .painting import painting
from .plan import ScenePlan


@dataclass(frozen=True)
class Scenes:
    openings: list[Spec]  # for each plan, its controls and its first frame
    frames: str  # packed: for each plan, a frame for each choice of its drawn controls


def scenes_of(plans: Sequence[ScenePlan], advance: Callable[[float], None]) -> Scenes:
    """`advance` hears after each frame how many of the plans' seconds it stood for."""
    parts, every = SharedValues(), []
    known: dict[tuple[Scenario, str], Spec] = {}  # an answer often only moves a slider
    for plan in plans:
        names, frames = [control.name for control in plan.drawn], []
        painted = repr([(control.name, control.stops) for control in plan.painted])
        for values in product(*(control.stops for control in plan.drawn)):
            try:
                scenario = scenario_at(plan.scenario, dict(zip(names, values, strict=True)))
                if (scenario, painted) not in known:
                    known[scenario, painted] = parts.add(_frame(plan, scenario))
                frames.append(known[scenario, painted])
            except InputError as error:
                frames.append({"refusal": str(error)})
            advance(plan.seconds / plan.figures)
        every.append(frames)
    moves = any(plan.order for plan in plans)
    return Scenes([_opening(plan) for plan in plans], parts.packed(every) if moves else "")


def _frame(plan: ScenePlan, scenario: Scenario) -> Spec:
    frame: Spec = {"figure": figure_payload(scenario)}
    if plan.words:
        frame["words"] = plan.words(scenario)
    # The line keeps to the bounds that the step opens with, and gives no hidden one away.
    read = scenario.replace(**plan.shown) if plan.has_reading else None
    if plan.painted:
        log = frame["figure"]["spec"]["layout"]["yaxis"]["type"] == "log"
        return frame | painting(scenario, plan.painted, log, read)
    return frame | ({"reading": view_of(read).reading(read)} if read else {})


def _opening(plan: ScenePlan) -> Spec:
    swept = plan.scenario.x_sweep.name  # its stops are among the curves' points
    still = tuple(x if x.name == swept else x.only([x.start]) for x in plan.painted)
    controls = {control.name: control for control in (*plan.drawn, *plan.painted)}
    return {
        "controls": [_described(controls[name]) for name in plan.order],
        "drawn": [control.name for control in plan.drawn],
        "boxes": typed_boxes(plan.scenario),
        "shown": plan.shown or None,
        "sweeps": view_of(plan.scenario).sweeps,
        "frame": _frame(replace(plan, painted=still), plan.scenario),
    }


def _described(control: Control) -> Mapping[str, Any]:
    return {
        "name": control.name,
        "label": control.label,
        "symbol": control.symbol,
        "stops": list(control.stops.items()),
        "start": list(control.stops).index(control.start),
    }
