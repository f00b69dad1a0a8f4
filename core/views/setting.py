"""A setting's parameters, in words."""

from collections.abc import Iterable

from ..page_settings import SETTING
from ..parameters import Number
from ..scenario import Scenario
from ..wording import exact, number
from .promises import KL_VALUES


def stated(scenario: Scenario, names: Iterable[str], explained: bool = False) -> str:
    def meaning(name: str) -> str:
        kind = scenario.parameters[name]
        return f" ({kind.label})" if explained and isinstance(kind, Number) else ""

    return ", ".join(_stated(scenario, name) + meaning(name) for name in names)


def setting_names(scenario: Scenario) -> list[str]:
    unused = () if scenario.prior == "learned" else ("concentration",)
    return [name for name in SETTING if name in scenario.parameters and name not in unused]


def differences(ghost: Scenario, scenario: Scenario) -> list[str]:
    """What sets a ghost apart, or will as soon as the live slider moves."""
    return [
        name
        for name in setting_names(ghost)
        if name != scenario.x_sweep.name
        and (ghost[name] != scenario[name] or name == scenario.drag)
    ]


def ghost_note(scenario: Scenario) -> str:
    texts = [_briefly(ghost, differences(ghost, scenario)) for ghost in scenario.ghosts]
    if len(texts) < 2:
        return "".join(f"Faint lines: {text}." for text in texts)
    numbered = "; ".join(f"({place}) {text}" for place, text in enumerate(texts, 1))
    return f"Faint lines, strongest first: {numbered}."


def _briefly(ghost: Scenario, names: list[str]) -> str:
    scalars = [name for name in names if name not in ("probs", "means")]
    texts = [stated(ghost, scalars), "other tasks" if scalars != names else ""]
    return ", ".join(filter(None, texts)) or "the same as now, so hidden under the curves"


def _stated(scenario: Scenario, name: str) -> str:
    value = scenario[name]
    if name in ("probs", "means"):
        kind = "probabilities" if name == "probs" else "means"
        rescaled = " rescaled to sum to 1" if name == "probs" and scenario.notices else ""
        return f"task {kind} ({', '.join(number(x, 6) for x in value)}){rescaled}"
    if name == "prior":
        return f"{value} prior"
    parameter = scenario.parameters[name]
    if not isinstance(parameter, Number):
        return f"{name} = {parameter.text(value).replace(',', ', ')}"
    symbol = parameter.symbol
    if value is None:
        return f"{symbol} computed from the prior"
    unit = f" {parameter.unit}".rstrip()
    by_hand = " as a what-if" if name in KL_VALUES and scenario.settings.has_environment else ""
    return f"{symbol} = {exact(value)}{unit}{by_hand}"
