"""The frozen set of values that describes a view. `page_settings/` declares the parameters."""

import difflib
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from .bernoulli.environment import Environment
from .errors import InputError, quoted
from .ghosts import Ghosts
from .page_settings import PAGES, Declarations, Page
from .parameters import Choice, Choices, Number, Parameter
from .sweep import Sweep
from .wording import exact, listed, number

# What can be presented with, beside sliders, and the parameter that a page needs for it.
_OTHER_CONTROLS = (
    ("prior", "The prior", "prior"),
    ("preset", "The environment", "probs"),
    ("sweep", "The x axis", "sweep"),
    ("show", "Losses or gaps", "show"),
    ("bounds", "The choice of bounds", "bounds"),
    ("caption", "The line that reads the numbers", "figure"),
)


class Scenario(Declarations):
    """A frozen, checked setting and view: `Scenario(n=50, delta=0.01, sweep="m=1:100")`.

    A value may be given as text, as in a URL. None means the default. Bad input raises
    `InputError`.
    """

    page = Choice(
        default="compare",
        options={id: page.name for id, page in PAGES.items()},
        label="Page",
        help="The page whose parameters, defaults and figures apply.",
    )
    ghosts = Ghosts(
        default=(),
        build=lambda **values: Scenario(**values),
        label="Ghosts",
        help="Pinned settings, newest first, whose curves are drawn faintly.",
    )

    _values: Mapping[str, Any]

    def __init__(self, /, **values: object) -> None:
        page = values.get("page")
        page = Scenario.page.parse(page.strip("/") or None if isinstance(page, str) else page)
        declared = parameters_of(page)
        for name in values.keys() - declared.keys():
            if values[name] is not None or name not in PARAMETERS:
                raise _unknown(name, page)
        parsed = {
            name: kind.parse(values.get(name)) for name, kind in declared.items() if name != "page"
        }
        self.__dict__["_values"] = {"page": page} | parsed
        self._check_together()

    def __getitem__(self, name: str) -> Any:
        return self._values.get(name, PARAMETERS[name].default)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Scenario is frozen. Use replace().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._values.values()))

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{k}={v!r}' for k, v in self.changes().items())})"

    def replace(self, /, **changes: object) -> "Scenario":
        return Scenario(**{**self.changes(), **changes})

    def changes(self) -> dict[str, object]:
        """The values that differ from the page's defaults, as JSON holds them."""
        return {
            name: parameter.plain(self[name])
            for name, parameter in self.parameters.items()
            if self[name] != parameter.default
        }

    @property
    def parameters(self) -> Mapping[str, Parameter[Any]]:
        return parameters_of(self.page)

    def number(self, name: str) -> Number[Any]:
        parameter = self.parameters.get(name, PARAMETERS[name])
        assert isinstance(parameter, Number)
        return parameter

    def options(self, name: str) -> Mapping[str, str]:
        parameter = self.parameters[name]
        assert isinstance(parameter, Choice | Choices)
        return parameter.options

    def highest(self, name: str) -> float:
        """A χ is at most the number of things that can depend on each other."""
        if name in ("chi_tasks", "chi_samples") and name in self.parameters:
            return self.n * (self.m if name == "chi_samples" else 1)
        return self.number(name).high

    @property
    def settings(self) -> Page:
        return PAGES[self.page]

    @property
    def environment(self) -> Environment | None:
        return Environment.of(self.probs, self.means) if self.settings.has_environment else None

    @property
    def x_sweep(self) -> Sweep:
        return self.sweep or Sweep("n")

    @property
    def notices(self) -> list[str]:
        total = math.fsum(self.probs)
        if math.isclose(total, 1, rel_tol=1e-9):
            return []
        return [f"probs sum to {number(total)}, so they are rescaled to sum to 1."]

    def _check_together(self) -> None:
        if len(self.probs) != len(self.means):
            lengths = f"probs has {len(self.probs)} and means has {len(self.means)}"
            message = f"probs and means must have one number per task each, but {lengths}."
            raise InputError(message, "probs", "means")
        if not any(self.probs):
            raise InputError("probs must have a number above 0, but all are 0.", "probs")
        for name, size in (("chi_tasks", "n"), ("chi_samples", "nm")):
            if self[name] > self.highest(name):
                allowed = f"from 1 to {size} = {exact(self.highest(name))}"
                raise InputError(f"{name} must be {allowed}, not {exact(self[name])}.", name)
        self.settings.check(self)
        if self.sweep:
            self._check_sweep(self.sweep)

    def _check_sweep(self, sweep: Sweep) -> None:
        if sweep.name not in self.settings.swept:
            allowed = listed(self.settings.swept, "or")
            raise InputError(f"sweep must vary {allowed}, not {quoted(sweep.name)}.", "sweep")
        for value in sweep.span + sweep.values:
            try:
                self.number(sweep.name).parse(int(value) if value.is_integer() else value)
            except InputError as error:
                raise InputError(f"In sweep, {error}", "sweep") from None


PARAMETERS: dict[str, Parameter[Any]] = {
    name: kind
    for owner in Scenario.__mro__
    for name, kind in vars(owner).items()
    if isinstance(kind, Parameter)
}


@cache
def parameters_of(page: str) -> Mapping[str, Parameter[Any]]:
    settings = PAGES[page]

    def declared(name: str, **usual: Any) -> Any:
        return replace(PARAMETERS[name], **usual | dict(settings.overrides.get(name, {})))

    sliders = {name: declared(name).caption for name in settings.swept}
    others = {id: text for id, text, need in _OTHER_CONTROLS if need in settings.parameters}
    for kind in map(declared, settings.of_figures):
        if isinstance(kind, Number | Choice):
            others[kind.name] = kind.caption if isinstance(kind, Number) else kind.label
    usual: dict[str, dict[str, Any]] = {
        "figure": {"options": settings.figures, "default": next(iter(settings.figures), "")},
        "ghosts": {"page": page},
        "drag": {"options": {"none": "Off"} | sliders},
        "controls": {"options": sliders | others},
    }
    return {
        name: declared(name, **usual.get(name, {}))
        for name in PARAMETERS
        if name in settings.parameters
    }


def salvage(start: Scenario, changes: Mapping[str, object]) -> tuple[Scenario, list[str]]:
    """`start` with the changes that are good, and a message for each bad one."""
    changes = dict(changes)
    problems: list[str] = []
    while True:
        try:
            return start.replace(**changes), problems
        except InputError as error:
            problems.append(str(error))
            at_fault = [name for name in error.fields if name in changes]
            if not at_fault:  # the changes clash with a value of `start`
                return start, problems
            for name in at_fault:
                del changes[name]
            if "probs" in at_fault and "means" in changes:
                with suppress(InputError):  # good means outlive bad probs, as equally likely tasks
                    tasks = len(Scenario.means.parse(changes["means"]))
                    changes |= {} if tasks == len(start.probs) else {"probs": [1 / tasks] * tasks}


def _unknown(name: str, page: str) -> InputError:
    if name in PARAMETERS:
        return InputError(f"{name} is not a parameter of the {page} page.", name)
    known = list(parameters_of(page))
    close = difflib.get_close_matches(name[:40].lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The parameters are {listed(known)}."
    return InputError(f"{quoted(name)} is not a parameter. {hint}", name)
