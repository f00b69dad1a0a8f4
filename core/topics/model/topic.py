"""A topic: all of one page but its widgets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...analysis.tables import ResultTable
from ...bounds.catalogue import BOUNDS
from ...bounds.parameters import SIZES_AND_CONSTANTS, Summaries
from ...bounds.sources import Source
from ...problems.problem import Preset, Problem
from ...scenario import Scenario
from ...scenario.registry import PAGE, PROBLEMS
from ...scenario.setting import PINS
from ...support.errors import InputError
from ...support.parameters import Choice, Number, Parameter, Parameters, declared_in
from .parameters import Common
from .quotes import Quote
from .view import Names, View

# Among a topic's sliders, this stands for those of the problem.
OF_PROBLEM = "the problem's"
SWEEPING: Parameters = (Common.sweep, Common.points, PINS, Common.drag)
SCALES = (Common.xscale, Common.yscale)
_ON_EVERY_PAGE: Parameters = (Common.xrange, Common.yrange, Common.title, Common.present)
# What can stay on screen while presenting, beside sliders, where the page has that parameter.
_OTHER_CONTROLS = {
    "sweep": "The x axis",
    "show": "Losses or gaps",
    "bounds": "The choice of bounds",
    "own_bound": "The box for your own formula",
}
_COMMON = (*declared_in(Summaries), *declared_in(Common))
_ORDER = (PINS.name, *SIZES_AND_CONSTANTS, OF_PROBLEM, *(kind.name for kind in _COMMON))


@dataclass(frozen=True, kw_only=True)
class Topic:
    """`core/__init__.py` enters it. Its id is the scenario's `page`, and names `pages/ID.py`."""

    id: str
    menu: str  # the group that lists it
    question: str
    parameters: Parameters  # beside the problem's, and those on every page
    sliders: Names  # the parameters that can be swept, dragged or presented with
    figures: Mapping[str, View]  # the first is the default
    table: Callable[[Scenario, bool], ResultTable]  # the second argument asks for the parts too
    takes_problem: bool = False  # such pages also share their setting with each other
    # Parameters whose options depend on the problem.
    adapt: Callable[[Problem], Iterable[Parameter[Any]]] = lambda problem: ()
    # Parameters of some figures alone. They can be presented with, but change no table.
    of_figures: Parameters = ()
    # Raises InputError for values that are each allowed, but not together.
    check: Callable[[Scenario], None] = lambda scenario: None
    # Given a scenario before and after a control moved, the changes that must follow.
    carried_over: Callable[[Scenario, Scenario], Mapping[str, object]] = lambda before, after: {}
    maps: Names = ()  # the figures whose axis ranges choose what is computed, and are no zoom
    presets: Mapping[str, Preset] = field(default_factory=dict)  # on a page without a problem
    quotes: Callable[[Scenario], Mapping[str, Quote]] = lambda scenario: {}  # for lessons
    quotable: Names = ()  # parameters beside the setting that a lesson can quote and set
    sources: tuple[Source, ...] = ()  # to cite for a figure that shows no bound

    @property
    def name(self) -> str:
        return self.id.title()

    @property
    def route(self) -> str:
        return "" if self.id == PAGE.default else self.id

    def sliders_for(self, problem: Problem | None) -> Names:
        of_problem = problem.sliders if problem else ()
        return tuple(
            x for name in self.sliders for x in (of_problem if name == OF_PROBLEM else [name])
        )

    def parameters_for(self, problem: Problem | None) -> list[Parameter[Any]]:
        of_problem = (
            (*problem.parameters, *self.adapt(problem), Common.yardsticks) if problem else ()
        )
        own = (*_ON_EVERY_PAGE, *self.parameters, *self.of_figures, *of_problem)
        return sorted(self._completed(own, problem), key=_place)

    def _completed(self, own: Parameters, problem: Problem | None) -> list[Parameter[Any]]:
        """With the parameters whose options are the topic's own figures and controls."""
        found: dict[str, Any] = {kind.name: kind for kind in own}
        for name, changes in problem.adaptations.items() if problem else ():
            if name in found:
                found[name] = found[name].adapted(**changes)
        sliders = {name: found[name].caption for name in self.sliders_for(problem)}
        others = {
            kind.name: f"The {kind.label.lower()}"
            for kind in (problem.parameters if problem else ())
            if isinstance(kind, Choice)
        }
        if self.presets or (problem and problem.presets):
            others["preset"] = "The environment"
        others |= {name: text for name, text in _OTHER_CONTROLS.items() if name in found}
        others["caption"] = "The line that reads the numbers"
        others |= {x.name: x.caption for x in self.of_figures if isinstance(x, Number | Choice)}
        names = {id: view.name for id, view in self.figures.items()}
        found["figure"] = Common.figure.adapted(options=names, default=next(iter(names)))
        found.setdefault("controls", Common.controls.adapted(options=sliders | others))
        if problem and problem.featured and "bounds" in found:
            opening = dict.fromkeys((*found["bounds"].default, *problem.featured))
            found["bounds"] = found["bounds"].adapted(default=tuple(opening))
        if problem and problem.is_simulated and "bounds" in found:  # it has no terms
            opening = dict.fromkeys(id for id in found["bounds"].default if not BOUNDS[id].requires)
            found["bounds"] = found["bounds"].adapted(default=tuple(opening))
        if PINS.name in found:
            found[PINS.name] = PINS.adapted(page=self.id, problem=problem)
            found["drag"] = Common.drag.adapted(options={"none": "Off"} | sliders)
        # Two declarations with one name are both returned, so that the registry refuses them.
        return [*(kind for kind in own if not kind.is_like(found[kind.name])), *found.values()]


def _place(parameter: Parameter[Any]) -> int:
    """Common parameters come in one order on every page, and a topic's own follow as listed."""
    of_problem = any(parameter in problem.parameters for problem in PROBLEMS.values())
    name = OF_PROBLEM if of_problem else parameter.name
    return _ORDER.index(name) if name in _ORDER else len(_ORDER)


def no_table(instead: str) -> Callable[[Scenario, bool], ResultTable]:
    """For a page whose numbers are not the catalogue's bounds. `instead` says what to use."""

    def refuse(scenario: Scenario, parts: bool) -> ResultTable:
        raise InputError(
            f"The {scenario.page} page has no table of bounds. {instead} For its figure's own "
            "numbers, save that as CSV, with save_figure or metabounds figure.",
            "page",
        )

    return refuse
