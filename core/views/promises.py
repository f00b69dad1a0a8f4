"""What a bound's number promises in a scenario. It is not always what its theorem promises."""

from enum import Enum

from ..bounds.bound import Bound, Guarantee
from ..scenario import Scenario

_KL_VALUES = ("kl_env", "kl_task")


class Promise(Enum):
    PROBABILITY = "Hold with probability 1 − δ"
    WHAT_IF = "What-if: no guarantee for this learner"
    HINDSIGHT = "Hindsight: no guarantee"
    AVERAGE = "Hold on average"


def is_what_if(scenario: Scenario, along_sweep: bool = False) -> bool:
    """Whether a KL value is not the learner's own. Sweeping one makes it so along the curve."""
    by_hand = any(scenario[name] is not None for name in _KL_VALUES)
    swept = along_sweep and scenario.x_sweep.name in _KL_VALUES
    return scenario.settings.has_environment and (by_hand or swept)


def promise(bound: Bound, scenario: Scenario, along_sweep: bool = False) -> Promise:
    if bound.guarantee is Guarantee.AVERAGE:
        return Promise.AVERAGE
    if is_what_if(scenario, along_sweep):
        return Promise.WHAT_IF
    if bound.tuned and not scenario.settings.has_environment:
        return Promise.HINDSIGHT
    return Promise.PROBABILITY


def marked_label(bound: Bound, scenario: Scenario, along_sweep: bool = False) -> str:
    """The label carries the warning, so that it travels with an exported figure."""
    marks = {Promise.WHAT_IF: " (what-if)", Promise.HINDSIGHT: " (hindsight)"}
    return bound.label + marks.get(promise(bound, scenario, along_sweep), "")


def guarantee_text(bound: Bound, scenario: Scenario) -> str:
    match promise(bound, scenario):
        case Promise.WHAT_IF:
            return "none (what-if)"
        case Promise.HINDSIGHT:
            return "none (hindsight)"
        case _ if bound.spends_delta_twice:
            return f"{bound.guarantee.value} (1 − 2δ as proved)"
        case _ if bound.tuned:
            return f"{bound.guarantee.value} (tuned on expected values)"
        case _:
            return bound.guarantee.value
