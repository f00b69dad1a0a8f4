"""The problems and topics, which `core/__init__.py` enters. The first of each is the default."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Protocol

from ..problems.problem import Problem
from ..support.errors import PLUGIN_HINT, InputError, quoted
from ..support.parameters import Choice, Parameter
from .typed_bound import offering_typed


class Schema(Protocol):
    """What a scenario needs to know of its page's topic."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def takes_problem(self) -> bool: ...
    @property
    def check(self) -> Callable[[Any], None]: ...
    def parameters_for(self, problem: Problem | None) -> Iterable[Parameter[Any]]: ...
    def sliders_for(self, problem: Problem | None) -> tuple[str, ...]: ...


class _ProblemChoice(Choice):
    def read(self, raw: object) -> str:
        try:
            return super().read(raw)
        except ValueError:
            message = f"{self.name} must be {self.allowed}, not {quoted(raw)}. {PLUGIN_HINT}"
            raise InputError(message, self.name) from None


PAGE = Choice(
    name="page", default="", options={}, label="Page",
    help="The page whose parameters, defaults and figures apply.",
)  # fmt: skip
PROBLEM = _ProblemChoice(
    name="problem", default="", options={}, label="Problem",
    help="The tasks and the learner, whose true loss the bounds are drawn against.",
    wording=lambda values: f"the {PROBLEMS[values.problem].name}",
)  # fmt: skip
SCHEMAS: dict[str, Schema] = {}
PROBLEMS: dict[str, Problem] = {}
PARAMETERS: dict[str, Parameter[Any]] = {"page": PAGE, "problem": PROBLEM}  # as first declared


def enter(problems: Iterable[Problem] = (), topics: Iterable[Schema] = ()) -> None:
    """Raises `ValueError`, and enters nothing, if two declarations have one name."""
    new_problems, new_topics = {p.id: p for p in problems}, {t.id: t for t in topics}
    declared = dict(PARAMETERS)
    for topic in (SCHEMAS | new_topics).values():
        for problem in (PROBLEMS | new_problems).values() if topic.takes_problem else [None]:
            for parameter in topic.parameters_for(problem):
                name, first = parameter.name, parameter.declaration or parameter
                if not declared.setdefault(name, first).is_like(parameter):
                    raise ValueError(f"Two parameters are declared with the name {name}.")
    PARAMETERS.update(declared)
    PROBLEMS.update(new_problems)
    SCHEMAS.update(new_topics)
    PAGE.options = {id: topic.name for id, topic in SCHEMAS.items()}
    PROBLEM.options = {id: problem.label for id, problem in PROBLEMS.items()}
    PAGE.default, PROBLEM.default = next(iter(SCHEMAS)), next(iter(PROBLEMS))
    parameters_of.cache_clear()


def problem_on(page: str, id: str | None = None) -> Problem | None:
    """The problem of this id, or the default one. None for a page that takes no problem."""
    return PROBLEMS[PROBLEM.parse(id)] if SCHEMAS[page].takes_problem else None


@cache
def parameters_of(
    page: str, problem: Problem | None = None, typed: bool = False
) -> Mapping[str, Parameter[Any]]:
    """A page's parameters by name, with this problem or the default one, and a `typed` bound."""
    if typed:
        return offering_typed(parameters_of(page, problem))
    problem = problem or problem_on(page)
    choices = (PAGE, PROBLEM) if problem else (PAGE,)
    return {kind.name: kind for kind in (*choices, *SCHEMAS[page].parameters_for(problem))}
