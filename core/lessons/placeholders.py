"""`{kl.gap @ m=1000}` in a lesson's text: a computed number, looked up and never evaluated."""

import re
from dataclasses import dataclass

from ..bounds.catalogue import BOUNDS
from ..errors import InputError, quoted
from ..evaluation import current_value
from ..ghosts import read_setting
from ..page_settings import SETTING
from ..parameters import Number
from ..scenario import Scenario
from ..views.dependence.quoted import QUOTED
from ..views.ranking import order_in_words, ranking
from ..wording import DASH, exact, listed, number

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_PARTS = {"": "value", "gap": "gap", "env": "environment", "task": "task"}


@dataclass(frozen=True)
class Placeholder:
    subject: str
    part: str
    scenario: Scenario  # one point, with only the bounds that are needed

    @classmethod
    def parse(cls, text: str, scenario: Scenario) -> "Placeholder":
        quantity, at, setting = (piece.strip() for piece in text.partition("@"))
        subject, _, part = quantity.partition(".")
        try:
            if scenario.page == "dependence":
                return _OfDependence.read(subject, part, setting, scenario)
            changes = read_setting(setting) if at else {}
            bounds = (
                scenario.bounds if subject == "order" else [subject] if subject in BOUNDS else []
            )
            point = scenario.replace(**changes, bounds=bounds, ghosts=None, drag=None, sweep=None)
            _check(subject, part, point)
        except InputError as error:
            raise InputError(f"In {quoted('{' + text + '}')}: {error}") from None
        return cls(subject, part, point)

    def value(self) -> float:
        if self.subject in SETTING:
            return current_value(self.scenario, self.subject)
        ranked = ranking(self.scenario)
        if self.subject == "true":
            return float(getattr(ranked.truth, _PARTS[self.part]))
        if not ranked.standings:
            return float("nan")
        [standing] = ranked.standings
        return (
            standing.ratio
            if self.part == "ratio"
            else float(getattr(standing.split, _PARTS[self.part]))
        )

    def text(self) -> str:
        if self.subject == "order":
            return order_in_words(ranking(self.scenario).standings) or DASH
        given = self.subject in SETTING and self.scenario[self.subject] is not None
        return exact(self.value()) if given else number(self.value(), 3)


class _OfDependence(Placeholder):
    """That page computes its own numbers, since its tasks are not independent."""

    @classmethod
    def read(cls, subject: str, part: str, setting: str, scenario: Scenario) -> Placeholder:
        pairs = [pair.partition("=") for pair in setting.split(";") if setting]
        changes = {name.strip(): value for name, _, value in pairs}
        settable = (*scenario.settings.swept, "graph", "probs", "means")
        for name in changes:
            if name not in settable:
                allowed = listed(settable, "or")
                raise InputError(f"a setting is name=value for {allowed}, not {quoted(name)}.")
        names = [*scenario.settings.swept, *QUOTED]
        if (name := f"{subject}.{part}".removesuffix(".")) not in names:
            raise InputError(f"the name must be {listed(names, 'or')}. Write {{{{ for a brace.")
        return cls(name, "", scenario.replace(**changes, bounds=()))

    def value(self) -> float:
        found = QUOTED.get(self.subject)
        return float(found(self.scenario) if found else self.scenario[self.subject])

    def text(self) -> str:
        value = self.value()
        given = self.subject in self.scenario.parameters
        return exact(value) if given or value.is_integer() else number(value, 3)


def placeholders(text: str, scenario: Scenario) -> list[Placeholder]:
    found = (match[1] for match in _BRACES.finditer(text))
    return [Placeholder.parse(inside, scenario) for inside in found if inside is not None]


def filled(text: str, scenario: Scenario) -> str:
    def replacement(match: re.Match[str]) -> str:
        return match[0][0] if match[1] is None else Placeholder.parse(match[1], scenario).text()

    return _BRACES.sub(replacement, text)


def _check(subject: str, part: str, scenario: Scenario) -> None:
    numbers = [name for name in SETTING if isinstance(scenario.parameters.get(name), Number)]
    parts: dict[str, tuple[str, ...]] = dict.fromkeys([*numbers, "order"], ("",))
    if scenario.settings.has_environment:
        parts |= {"train_loss": ("",), "true": tuple(_PARTS)}
    ratio = ("ratio",) if scenario.settings.has_environment else ()
    parts |= dict.fromkeys(scenario.options("bounds"), (*_PARTS, *ratio))
    if subject not in parts:
        raise InputError(f"the name must be {listed(list(parts), 'or')}. Write {{{{ for a brace.")
    if part not in parts[subject]:
        allowed = [f"{subject}.{name}".removesuffix(".") for name in parts[subject]]
        raise InputError(f"write {listed(allowed, 'or')}.")
