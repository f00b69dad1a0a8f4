"""What a bound's number promises in a scenario. It is not always what its theorem promises."""

from collections.abc import Collection
from enum import Enum

from ..bounds.bound import Bound, Guarantee
from ..bounds.parameters import CHI_VALUES, KL_VALUES
from ..scenario import Scenario, bounds_of, problem_of
from ..support.wording import listed


class Promise(Enum):
    PROBABILITY = "Hold with probability 1 − δ"
    WHAT_IF = "What-if: no guarantee for this learner"
    ASSUMES_INDEPENDENCE = "Assume independence: no guarantee with χ above 1"
    HINDSIGHT = "Hindsight: no guarantee"
    CLAIMED = "Claimed to hold with probability 1 − δ"
    AVERAGE = "Hold on average"
    CLAIMED_ON_AVERAGE = "Claimed to hold on average"


_MARKS = {
    Promise.WHAT_IF: "what-if",
    Promise.ASSUMES_INDEPENDENCE: "if independent",
    Promise.HINDSIGHT: "hindsight",
}
_CLAIMS = {Guarantee.PROBABILITY: Promise.CLAIMED, Guarantee.AVERAGE: Promise.CLAIMED_ON_AVERAGE}


def is_what_if(
    scenario: Scenario, along_sweep: bool = False, read: Collection[str] = KL_VALUES
) -> bool:
    """Whether a KL value that is `read` is not the learner's own, as it is not along its sweep."""
    names = [name for name in KL_VALUES if name in read]
    by_hand = any(scenario.get(name) is not None for name in names)
    swept = along_sweep and scenario.x_sweep.name in names
    return problem_of(scenario) is not None and (by_hand or swept)


def is_dependent(scenario: Scenario, along_sweep: bool = False) -> bool:
    """Whether the user has declared dependent data. A problem's tasks are independent."""
    declared = any(scenario.get(name, 1) > 1 for name in CHI_VALUES)
    swept = along_sweep and scenario.x_sweep.name in CHI_VALUES
    return not problem_of(scenario) and (declared or swept)


def promises(bound: Bound, scenario: Scenario, along_sweep: bool = False) -> list[Promise]:
    """Every reason why it has no guarantee here, the gravest first, or else its guarantee."""
    if bound.guarantee is Guarantee.AVERAGE and not bound.is_claimed:
        return [Promise.AVERAGE]
    dependent = is_dependent(scenario, along_sweep)
    reasons = {
        Promise.WHAT_IF: is_what_if(scenario, along_sweep, bound.reads),
        Promise.HINDSIGHT: bound.tuning and not problem_of(scenario),
        Promise.ASSUMES_INDEPENDENCE: dependent and not bound.allows_dependence,
    }
    otherwise = _CLAIMS[bound.guarantee] if bound.is_claimed else Promise.PROBABILITY
    return [reason for reason, applies in reasons.items() if applies] or [otherwise]


def promise(bound: Bound, scenario: Scenario, along_sweep: bool = False) -> Promise:
    """The one under which it is grouped and ranked."""
    return promises(bound, scenario, along_sweep)[0]


def is_guaranteed(bound: Bound, scenario: Scenario) -> bool:
    """Whether a proof stands behind its value here."""
    return promise(bound, scenario) in (Promise.PROBABILITY, Promise.AVERAGE)


def marked_label(bound: Bound, scenario: Scenario, along_sweep: bool = False) -> str:
    """The label carries the warning, so that it travels with an exported figure."""
    marks = [_MARKS[kind] for kind in promises(bound, scenario, along_sweep) if kind in _MARKS]
    label = bound.label.removesuffix(")") + ", " if bound.is_claimed else f"{bound.label} ("
    return f"{label}{', '.join(marks)})" if marks else bound.label


def guarantee_text(bound: Bound, scenario: Scenario) -> str:
    words = _MARKS | {Promise.ASSUMES_INDEPENDENCE: "assumes independence"}
    match kinds := promises(bound, scenario):
        case [first, *_] if first in words:
            return f"none ({', '.join(words[kind] for kind in kinds)})"
        case _ if bound.is_claimed:
            return f"{bound.guarantee.value} (as its author claims)"
        case _ if bound.tuning:
            return f"{bound.guarantee.value} (tuned on expected values)"
        case _:
            return bound.guarantee.value


def no_guarantees(scenario: Scenario) -> list[str]:
    """A sentence for each reason why some of its bounds are no guarantee, with their ids."""
    kinds = {
        id: promises(bounds_of(scenario)[id], scenario, along_sweep=True) for id in scenario.bounds
    }
    return [
        f"{kind.value} ({listed(ids)})."
        for kind in (*_MARKS, *_CLAIMS.values())
        if (ids := [id for id in kinds if kind in kinds[id]])
    ]
