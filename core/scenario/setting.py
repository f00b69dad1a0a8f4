"""A setting: the values that decide the numbers at a point, as opposed to how they are shown.

Pinned settings, whose curves stay on the plot as faint lines.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..bounds.parameters import CHI_VALUES, KL_VALUES, SIZES_AND_CONSTANTS
from ..bounds.user import TYPED_ID
from ..problems.problem import Problem
from ..support.errors import InputError, quoted
from ..support.parameters import Parameter
from ..support.wording import listed
from .registry import PARAMETERS, PROBLEM
from .scenario import Scenario, problem_of
from .typed_bound import TYPED

ALL_DEFAULTS = "default"  # the text for a setting that changes nothing


def shared_names(scenario: Scenario) -> list[str]:
    """The part of the setting that the pages with a problem have in common."""
    problem = problem_of(scenario)
    return [*SIZES_AND_CONSTANTS, *(kind.name for kind in (problem.parameters if problem else ()))]


def setting_names(scenario: Scenario) -> list[str]:
    names = (*shared_names(scenario), *KL_VALUES, *CHI_VALUES, "train_loss")
    return [name for name in names if name in scenario.parameters]


def typed_names(scenario: Scenario) -> list[str]:
    return [kind.name for kind in TYPED if kind.name in scenario.parameters]


def shared_setting(scenario: Scenario) -> dict[str, Any]:
    """With the typed bound, which goes from page to page with it."""
    names = ("problem", *shared_names(scenario), *typed_names(scenario))
    return {name: scenario.get(name) for name in names}


def split_setting(text: str | Mapping[str, Any]) -> Mapping[str, Any]:
    """The values in `m=5;delta=0.01`, or in a mapping, by name."""
    if not isinstance(text, str):
        return text
    pairs = [pair.partition("=") for pair in text.split(";") if text.strip() != ALL_DEFAULTS]
    return {name.strip(): value for name, _, value in pairs}


def read_setting(text: str | Mapping[str, Any], allowed: Sequence[str]) -> Mapping[str, Any]:
    """As `split_setting`, but only `allowed` names may be set."""
    text = split_setting(text)
    for name, value in text.items():
        if name not in allowed and (value is not None or name not in PARAMETERS):
            names = listed(allowed, "or")
            raise InputError(f"a setting is name=value for {names}, not {quoted(name)}.")
    return text


MOST_PINS = 3


@dataclass(kw_only=True, eq=False)
class Pins(Parameter[tuple[Scenario, ...]]):
    """In JSON, a list of objects. In text, `m=5;delta=0.01|default` is two pins.

    A pin is of the scenario's own problem, unless it names another. So it is with a typed bound.
    """

    page: str = ""
    problem: Problem | None = None

    @property
    def allowed(self) -> str:
        return f"up to {MOST_PINS} settings, such as m=5;delta=0.01, separated by a vertical bar"

    def read(self, raw: object) -> tuple[Scenario, ...]:
        items = [item for item in raw.split("|") if item] if isinstance(raw, str) else raw
        if not isinstance(items, list | tuple) or len(items) > MOST_PINS:
            raise ValueError
        if not all(isinstance(item, str | Mapping) for item in items):
            raise ValueError
        try:
            return tuple(map(self._pin, items))
        except InputError as error:
            raise InputError(f"In {self.name}, {error}", self.name) from None

    def _pin(self, item: str | Mapping[str, Any]) -> Scenario:
        setting = dict(split_setting(item))
        problem = self.problem and (setting.pop(PROBLEM.name, None) or self.problem.id)
        start = Scenario(page=self.page, problem=problem)
        return start.replace(**read_setting(setting, _held_names(start)))

    def as_json(self, value: tuple[Scenario, ...]) -> object:
        return [_changed_setting(pin, self.problem) for pin in value]

    def text(self, value: tuple[Scenario, ...]) -> str:
        def written(pin: Scenario) -> str:
            names = _changed_setting(pin, self.problem)
            return ";".join(f"{name}={pin.parameters[name].text(pin[name])}" for name in names)

        return "|".join(written(pin) or ALL_DEFAULTS for pin in value)


PINS = Pins(
    name="ghosts", default=(), label="Ghosts",
    help="Pinned settings, newest first, whose curves are drawn faintly.",
)  # fmt: skip


def pinned(scenario: Scenario) -> list[dict[str, object]]:
    """Its pins with the present setting added first. The oldest gives way."""
    now, *earlier = (_changed_setting(x, problem_of(scenario)) for x in (scenario, *scenario.pins))
    return [now, *(setting for setting in earlier if setting != now)][:MOST_PINS]


def as_viewed(pin: Scenario, scenario: Scenario, **changes: object) -> Scenario:
    """The pin with the scenario's choice of bounds."""
    typed = {} if pin.get(TYPED_ID) else {name: scenario[name] for name in typed_names(pin)}
    return pin.replace(bounds=scenario.bounds, **typed, **changes)


def _held_names(scenario: Scenario) -> list[str]:
    return [*setting_names(scenario), *typed_names(scenario)]


def _changed_setting(scenario: Scenario, usual: Problem | None) -> dict[str, object]:
    """It names its problem only if that is not the `usual` one."""
    names = _held_names(scenario)
    other = {} if problem_of(scenario) is usual else {PROBLEM.name: scenario.problem}
    return other | {name: value for name, value in scenario.changes().items() if name in names}
