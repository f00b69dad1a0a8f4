"""The frozen set of values that describes a view."""

import difflib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NoReturn, Self, TypeVar, cast

from ..bounds.bound import Bound
from ..bounds.catalogue import BOUNDS
from ..bounds.user import TYPED_ID
from ..bounds.user.entries import typed_bound
from ..problems.problem import Problem
from ..support.errors import InputError, quoted
from ..support.parameters import Choice, Choices, Number, Parameter
from ..support.wording import listed
from .registry import PAGE, PARAMETERS, PROBLEM, PROBLEMS, SCHEMAS, parameters_of, problem_on
from .sweep import Sweep
from .typed_bound import OWN_BOUND, with_typed, without_typed

T = TypeVar("T")


class Scenario:
    """The checked values of one page's parameters, which are its attributes.

    Asking for a parameter that the page lacks is an error. `get` is for code that serves pages
    with and without it.
    """

    _values: Mapping[str, Any]

    def __init__(self, /, **values: Any) -> None:
        page = values.get("page")
        page = PAGE.parse(page.strip("/") or None if isinstance(page, str) else page)
        problem = problem_on(page, values.get("problem"))
        declared = parameters_of(page, problem)
        if TYPED_ID in declared and OWN_BOUND.parse(values.get(TYPED_ID)):
            declared = parameters_of(page, problem, True)
        for name in values:
            if name not in declared and (values[name] is not None or name not in PARAMETERS):
                raise _unknown(name, page, list(declared))
        values["page"] = page
        self.__dict__["_values"] = {name: x.parse(values.get(name)) for name, x in declared.items()}
        for parameter in declared.values():
            parameter.check(self)
        SCHEMAS[page].check(self)

    @classmethod
    def like(cls, other: "Scenario") -> Self:
        """The same values in this class, without checking them again."""
        scenario = object.__new__(cls)
        scenario.__dict__.update(other.__dict__)
        return scenario

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __getattr__(self, name: str) -> Any:
        if name != "_values":  # which is missing while a scenario is unpickled
            with suppress(KeyError):
                return self[name]
        raise AttributeError(f"This scenario has no {name}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._values]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Scenario is frozen. Use replace().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._values.values()))

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{k}={v!r}' for k, v in self.changes().items())})"

    def get(self, name: str, otherwise: Any = None) -> Any:
        return self._values.get(name, otherwise)

    def replace(self, /, **changes: object) -> Self:
        """Another scenario, with `changes` by name. None puts a parameter back to its default."""
        kept, now = self.changes(), self.get("problem")
        if TYPED_ID in changes and TYPED_ID in self._values:
            # A first formula joins the chosen bounds, and leaves them when it is taken away.
            typed = OWN_BOUND.parse(changes[TYPED_ID])
            if bool(typed) != bool(self[TYPED_ID]):
                kept |= {TYPED_ID: typed} | (with_typed if typed else without_typed)(kept)
        if now and (problem := PROBLEM.parse(changes.get("problem", now))) != now:
            # Only what suits the new problem is kept. A pin stays a setting of its own problem.
            pins = [{"problem": now} | pin for pin in cast(Any, kept.get("ghosts", []))]
            fresh = Scenario(page=self.page, problem=problem)
            kept = salvage(fresh, kept | {"problem": problem, "ghosts": pins or None})[0].changes()
        return type(self)(**kept | changes)

    def changes(self) -> dict[str, object]:
        """The values that differ from the page's defaults, as JSON holds them."""
        return {
            name: parameter.as_json(self._values[name])
            for name, parameter in self.parameters.items()
            if self._values[name] != parameter.default
        }

    def fill(self, record: type[T]) -> T:
        """An instance of this dataclass, whose fields are named after parameters."""
        return record(**{name: self[name] for name in record.__annotations__})

    @property
    def parameters(self) -> Mapping[str, Parameter[Any]]:
        return parameters_of(self["page"], problem_of(self), bool(self.get(TYPED_ID)))

    def number(self, name: str) -> Number[Any]:
        parameter = self.parameters[name]
        assert isinstance(parameter, Number)
        return parameter

    def options(self, name: str) -> Mapping[str, str]:
        parameter = self.parameters[name]
        assert isinstance(parameter, Choice | Choices)
        return parameter.options

    def highest(self, name: str) -> float:
        """The most that this parameter may be, given the others."""
        return self.number(name).highest(self)

    @property
    def sliders(self) -> tuple[str, ...]:
        """The parameters that can be swept, dragged or presented with."""
        return SCHEMAS[self.page].sliders_for(problem_of(self))

    @property
    def x_sweep(self) -> Sweep:
        return self.get("sweep") or Sweep("n")

    @property
    def pins(self) -> tuple["Scenario", ...]:
        return tuple(self.get("ghosts", ()))  # their name in released links and files

    @property
    def notices(self) -> list[str]:
        return [text for kind in self.parameters.values() for text in kind.notices(self)]


def bounds_of(scenario: Scenario) -> Mapping[str, Bound]:
    """Every bound that it can name, by id: the catalogue's, and the one typed into it."""
    found = {id: bound.as_shown for id, bound in BOUNDS.items()}
    if text := scenario.get(TYPED_ID):
        found[TYPED_ID] = typed_bound(text, scenario.own_guarantee).as_shown
    return found


def problem_of(scenario: Scenario) -> Problem | None:
    """None on a page that takes no problem."""
    return problem_on(scenario["page"], scenario.get("problem"))


def posed_problem(scenario: Scenario) -> Problem:
    """As `problem_of`, for code that runs only on pages that take one."""
    problem = problem_of(scenario)
    assert problem, f"The {scenario.page} page takes no problem."
    return problem


def is_simulated(scenario: Scenario) -> bool:
    """Whether its truth is only an estimate."""
    problem = problem_of(scenario)
    return problem is not None and problem.is_simulated


def salvage(start: Scenario, changes: Mapping[str, object]) -> tuple[Scenario, list[str]]:
    """`start` with the changes that are good, and a message for each bad one."""
    changes = dict(changes)
    refusals: list[str] = []
    while True:
        try:
            return start.replace(**changes), refusals
        except InputError as error:
            refusals.append(str(error))
            at_fault = [name for name in error.fields if name in changes]
            if not at_fault:  # the changes clash with a value of `start`
                return start, refusals
            asked = changes
            changes = {name: x for name, x in asked.items() if name not in at_fault}
            if PROBLEM.name in at_fault:  # an unknown problem's parameters need no message each
                changes = {name: x for name, x in changes.items() if name in PARAMETERS}
            for name in start.parameters.keys() & at_fault:
                changes |= start.parameters[name].stand_in(start, asked)


def _unknown(name: str, page: str, known: list[str]) -> InputError:
    for id in PROBLEMS if SCHEMAS[page].takes_problem else ():
        if name in parameters_of(page, PROBLEMS[id]):
            return InputError(
                f"{name} is not a parameter of this problem, but of problem={id}.", name
            )
    if name in PARAMETERS:
        return InputError(f"{name} is not a parameter of the {page} page.", name)
    close = difflib.get_close_matches(name[:40].lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The parameters are {listed(known)}."
    return InputError(f"{quoted(name)} is not a parameter. {hint}", name)
