"""Parameters' values in words, for captions and notes.

A scenario is the checked values of a page's parameters, and its setting is those values that decide
the numbers. A pin is an earlier setting whose curves stay as faint lines. The note on the pins
names only what differs from the current scenario.
"""

from collections.abc import Iterable

from ...bounds.parameters import KL_VALUES
from ...bounds.user import TYPED_ID
from ...scenario import Scenario, is_simulated, problem_of
from ...scenario.setting import setting_names, swept_name
from ...support.parameters import Number, Numbers
from ...support.wording import exact


def in_words(scenario: Scenario, names: Iterable[str], explained: bool = False) -> str:
    """Return these parameters' values as a phrase, such as "n = 20, δ = 0.05".

    With `explained`, each number is followed by its meaning in brackets.
    """

    def meaning(name: str) -> str:
        parameter = scenario.parameters[name]
        return f" ({parameter.label})" if explained and isinstance(parameter, Number) else ""

    return ", ".join(_one_in_words(scenario, name) + meaning(name) for name in names)


def that_matter(scenario: Scenario, names: Iterable[str]) -> list[str]:
    """Return those of these parameters that have an effect, given the scenario's other values."""
    return [name for name in names if scenario.parameters[name].matters(scenario)]


def differences(pin: Scenario, scenario: Scenario, moving: str = "") -> list[str]:
    """Return the names of the parameters in which a pin differs from the scenario.

    The parameter on the x axis does not count, since both curves run along it. `moving` names a
    parameter that a slider is about to change, which counts even if it is still equal.
    """
    names = [x for x in that_matter(pin, setting_names(pin)) if x != swept_name(pin, scenario)]
    if problem_of(pin) is not problem_of(scenario):
        names = ["problem", *names]
    if pin.get(TYPED_ID) and TYPED_ID in scenario.bounds:
        names.append(TYPED_ID)
    same = [name for name in names if pin.shares(name, scenario) and pin[name] == scenario[name]]
    return [name for name in names if name not in same or name == moving]


def pins_note(scenario: Scenario, moving: str = "") -> str:
    """Return the sentence that gives each pin's `differences`, or nothing if there is no pin."""
    texts = [_pin_in_words(pin, differences(pin, scenario, moving)) for pin in scenario.pins]
    if len(texts) < 2:
        return "".join(f"Faint lines: {text}." for text in texts)
    numbered = "; ".join(f"({place}) {text}" for place, text in enumerate(texts, 1))
    return f"Faint lines, strongest first: {numbered}."


def _pin_in_words(pin: Scenario, names: list[str]) -> str:
    """Return a pin's values of these parameters, with "other tasks" in place of any list."""
    scalars = [name for name in names if not isinstance(pin.parameters[name], Numbers)]
    texts = [
        in_words(pin, scalars),
        "other tasks" if scalars != names and "problem" not in names else "",
    ]
    return ", ".join(filter(None, texts)) or "the same as now, so hidden under the curves"


def _one_in_words(scenario: Scenario, name: str) -> str:
    """Return one parameter's value as a phrase, such as "n = 20".

    A KL value of None is computed. One that is set by hand, although the problem could compute it,
    is marked as a what-if, since it no longer describes the real learner.
    """
    value, parameter = scenario[name], scenario.parameters[name]
    if parameter.wording:
        return parameter.wording(scenario)
    if value is None:
        how = "averaged over the runs" if is_simulated(scenario) else "computed from the prior"
        return f"{parameter.symbol} {how}" if name in KL_VALUES else f"{name} = auto"
    if not isinstance(parameter, Number):
        return f"{name} = {parameter.text(value).replace(',', ', ')}"
    unit = f" {parameter.unit}".rstrip()
    by_hand = " as a what-if" if name in KL_VALUES and problem_of(scenario) else ""
    return f"{parameter.symbol} = {exact(value)}{unit}{by_hand}"
