"""What tells the curves apart by their promises: a legend on screen, and a key in exports."""

from dataclasses import replace

from ...analysis.promises import Promise, promise
from ...bounds.bound import Bound
from ...figures.description import Figure, KeyEntry, LegendEntry, LineChart, Symbol
from ...figures.style import INK
from ...problems.yardsticks import YARDSTICKS
from ...scenario import Scenario, bounds_of, problem_of

_FAMILIES: dict[Promise, Symbol] = {
    Promise.PROBABILITY: "—",
    Promise.AVERAGE: "◆",
    Promise.CLAIMED_ON_AVERAGE: "◆",
}


def legend_of(scenario: Scenario) -> tuple[LegendEntry, ...]:
    """Every bound on offer. Those that are neither chosen nor usual on its page are folded."""
    bounds = [bounds_of(scenario)[id] for id in scenario.options("bounds")]
    in_sight = {*scenario.bounds, *scenario.parameters["bounds"].default}
    in_sight |= {bound.id for bound in bounds if bound.is_claimed}
    problem = problem_of(scenario)

    def entry(bound: Bound, kind: Promise) -> LegendEntry:
        apart = bound.family.stands_apart and kind is Promise.PROBABILITY
        group = f"From unseen samples, {bound.guarantee.value}" if apart else kind.value
        is_idle = problem is not None and not problem.supplies(bound.requires)
        return LegendEntry(
            bound.id,
            bound.label,
            bound.style,
            "No curve for this problem" if is_idle else group,
            shown=bound.id in scenario.bounds,
            folded=bound.id not in in_sight,
            is_idle=is_idle,
        )

    kinds = {bound.id: promise(bound, scenario, along_sweep=True) for bound in bounds}
    entries = [entry(x, kind) for kind in Promise for x in bounds if kinds[x.id] is kind]
    entries.sort(key=lambda x: x.is_idle)
    if "show" in scenario.parameters and "yardsticks" in scenario.parameters:  # whole losses alone
        entries += [
            LegendEntry(
                id,
                x.label,
                x.style,
                "Compare with",
                id in scenario.yardsticks,
                "yardsticks",
                line=x.column,
            )
            for id, x in YARDSTICKS.items()
        ]
    return tuple(entries)


def with_families(figure: Figure, scenario: Scenario) -> Figure:
    """The figure with a key to the two families of bounds, if any of its curves has diamonds."""
    if not isinstance(figure, LineChart):
        return figure
    drawn = [
        bounds_of(scenario)[line.id] for line in figure.lines if line.id in bounds_of(scenario)
    ]
    if not any(bound.style.diamonds for bound in drawn):
        return figure
    key = []
    for kind, symbol in _FAMILIES.items():
        family = [bound for bound in drawn if promise(bound, scenario, along_sweep=True) is kind]
        if family:
            key.append(KeyEntry(kind.value, INK, symbol))
    return replace(figure, key=(*figure.key, *key))
