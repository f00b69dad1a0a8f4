"""The ladder of `/tightness`: each bound's gap as a multiple of the true gap, loosest first.

A gap is a loss, or a bound on it, minus the training loss. A rung is one bound's entry in the
ranking. The floor is about the lowest value that any distribution-free bound with probability 1 − δ
can have, so such bounds are also measured against it. A scenario is the checked values of the
page's parameters.
"""

import math
from itertools import pairwise

import numpy as np

from ...analysis.evaluation import point_needs, yardstick_at
from ...analysis.ranking import Standing, ranking, ratio_to_truth
from ...bounds.bound import Guarantee
from ...bounds.sources import DERIVED
from ...figures.axes import roomy_range
from ...figures.description import Axis, DotChart, Rule
from ...problems.yardsticks import FLOOR
from ...scenario import Scenario
from ...support.wording import listed, number
from ..charts.guarantees import by_guarantee
from ..model.view import Rows, View
from ..text.notes import at_this_point, below_the_truth, in_problem, point_caveats


def _rungs(scenario: Scenario) -> list[Standing]:
    """Return the chosen bounds that apply, from the largest gap to the smallest."""
    return sorted(ranking(scenario).standings, key=lambda rung: -rung.parts.gap)


def _true_gap(scenario: Scenario) -> float:
    """Return the true loss minus the training loss, without evaluating any bound."""
    truth = ranking(scenario.replace(bounds=())).truth
    assert truth
    return truth.gap


def _derived_note(rungs: list[Standing]) -> str:
    """Return a note on the bounds that are not from a paper, and on what some of them need."""
    bounds = [rung.bound for rung in rungs]
    groups = {
        "computed from the true distribution of tasks, which is unknown in practice": [
            bound.label for bound in bounds if bound.source is DERIVED
        ],
        "derived here": [bound.label for bound in bounds if bound.is_derived],
    }
    return " ".join(
        f"{listed(labels)} {'are' if labels[1:] else 'is'} {words}."
        for words, labels in groups.items()
        if labels
    )


def _floor_gap(scenario: Scenario) -> float:
    """Return the floor's gap, or NaN if no bound has a δ or the floor is not above the truth."""
    truth = ranking(scenario).truth
    assert truth
    rise = yardstick_at(scenario, FLOOR) - truth.value
    return truth.gap + rise if rise > 0 and any(map(_has_delta, _rungs(scenario))) else math.nan


def _has_delta(rung: Standing) -> bool:
    """Return whether this bound holds with probability 1 − δ, and not on average."""
    return rung.bound.guarantee is Guarantee.PROBABILITY


def _over_floor(scenario: Scenario, rung: Standing) -> float:
    """Return a bound's gap divided by the floor's gap, or NaN for a bound without a δ."""
    return rung.parts.gap / _floor_gap(scenario) if _has_delta(rung) else math.nan


def _draw(scenario: Scenario) -> DotChart:
    """Return a dot for each bound's ratio to the true gap, with lines at the truth and the floor.

    If the true gap is not above 0, ratios mean nothing, and the gaps themselves are drawn.
    """
    rungs, is_ratio = _rungs(scenario), _true_gap(scenario) > 0
    values = np.array([rung.ratio if is_ratio else rung.parts.gap for rung in rungs])
    series, key = by_guarantee([rung.bound for rung in rungs], values)
    ids = tuple(rung.bound.id for rung in rungs)
    floor = _floor_gap(scenario)
    floor = float(ratio_to_truth(floor, _true_gap(scenario))) if is_ratio else floor
    truth_at = 1.0 if is_ratio else 0.0
    return DotChart(
        note=_derived_note(rungs),
        summary="Each bound's gap as a multiple of the true gap",
        x=Axis(
            "Bound's gap ÷ true gap"
            if is_ratio
            else f"Bound's gap (the true gap is {number(_true_gap(scenario), 3)})",
            roomy_range(np.append(values, [truth_at, floor]), is_ratio),
            log=is_ratio,
        ),
        ids=ids,
        rows=tuple(rung.bound.label for rung in rungs),
        series=series,
        key=key,
        texts=tuple(
            number(value, 3) + (" ×" if is_ratio and value > 0 else "") for value in values
        ),
        rule=Rule("the truth", truth_at),
        yardstick=None
        if math.isnan(floor)
        else Rule("approximate floor for probability 1 − δ", floor),
        data={
            "bound": ids,
            "gap": [rung.parts.gap for rung in rungs],
            "ratio": [rung.ratio for rung in rungs],
            "ratio_to_floor": [_over_floor(scenario, rung) for rung in rungs],
        },
    )


def _takeaway(scenario: Scenario) -> str:
    """Return a sentence on the ladder's two ends, and one on the floor or on a claim too low."""
    warning = below_the_truth(scenario, ranking(scenario))
    return f"{_about_the_ends(scenario)} {warning or _against_floor(scenario)}".rstrip()


def _about_the_ends(scenario: Scenario) -> str:
    """Return a sentence on the tightest and the loosest bound, as multiples of the true gap."""
    if (gap := _true_gap(scenario)) <= 0:
        return (
            f"The true gap is {number(gap, 3)} here, so no bound is a multiple of it, and the "
            "figure shows the gaps themselves."
        )
    if not (rungs := _with_ratio(scenario)):
        return f"The true gap is {number(gap, 3)}, and no chosen bound has a ratio to it."
    loosest, tightest = rungs[0], rungs[-1]
    times = f"{number(tightest.ratio, 3)} times the true gap"
    if len(rungs) == 1:
        return f"{tightest.bound.label} allows {times}."
    among = "" if len(rungs) == len(_rungs(scenario)) else "Among the bounds with a ratio, "
    return (
        f"{among}{tightest.bound.label} is the tightest, at {times}, and {loosest.bound.label} is "
        f"the loosest, at {number(loosest.ratio, 3)} times."
    )


def _with_ratio(scenario: Scenario) -> list[Standing]:
    """Return the rungs whose gap is a positive multiple of the true gap, loosest first."""
    return [rung for rung in _rungs(scenario) if rung.ratio > 0]


def _about_the_steps(scenario: Scenario) -> list[str]:
    """Return a note that gives the true gap and the ladder's longest step, if there are ratios."""
    if not (rungs := _with_ratio(scenario)):
        return []
    text = f"{at_this_point(scenario)}, the true gap is {number(_true_gap(scenario), 3)}."
    if len(rungs) > 1:
        above, below = max(pairwise(rungs), key=lambda pair: pair[0].ratio / pair[1].ratio)
        text += (
            f" The longest step between two neighbours is from {above.bound.label} to "
            f"{below.bound.label}, a factor of {number(above.ratio / below.ratio, 3)}."
        )
    return [text]


def _against_floor(scenario: Scenario) -> str:
    """Return a sentence on the floor as a multiple of the true gap, or "" if there is none."""
    if math.isnan(floor := float(ratio_to_truth(_floor_gap(scenario), _true_gap(scenario)))):
        return ""
    return (
        "A bound that holds with probability 1 − δ must allow for unlucky data, so it can hardly "
        f"get below the dashed line, at about {number(floor, 2)} times the true gap."
    )


def _subject(scenario: Scenario) -> str:
    """Return the opening of the exported caption, which explains the floor if it is drawn."""
    meaning = "" if math.isnan(_floor_gap(scenario)) else f" {FLOOR.meaning}"
    return (
        f"Each bound's gap against the true gap {in_problem(scenario)}. A gap is a bound, or the "
        f"true loss, minus the training loss.{meaning}"
    )


def _too_low_notes(scenario: Scenario) -> list[str]:
    """Return notes on the bounds that are below the true loss, or even the training loss."""
    labels = listed([rung.bound.label for rung in _rungs(scenario) if rung.parts.gap < 0])
    off_scale = f"The gap of {labels} is negative, which is below even the training loss."
    notes = (below_the_truth(scenario, ranking(scenario)), off_scale if labels else "")
    return [note for note in notes if note]


def _notes(scenario: Scenario, _: DotChart) -> list[str]:
    """Return notes on the floor, and on the bounds that are too low or have no ratio."""
    without_ratio = [
        rung.bound.label
        for rung in _rungs(scenario)
        if math.isnan(rung.ratio) and not rung.bound.is_claimed
    ]
    notes = _about_the_steps(scenario)
    notes += [] if math.isnan(_floor_gap(scenario)) else [FLOOR.meaning]
    notes += point_caveats(scenario) + _too_low_notes(scenario)
    if without_ratio and _true_gap(scenario) > 0:
        labels = listed(without_ratio)
        notes.append(
            f"No ratio is given for {labels}, because the gaps are so small that rounding errors "
            "would decide it."
        )
    return notes


def _rows(scenario: Scenario) -> Rows:
    """Return a row for each bound, with its ratios and the slack that it removes or keeps."""
    return [
        {
            "Bound": rung.bound.label,
            "Gap ÷ true gap": number(rung.ratio, 3),
            "What it gives away, or stops giving away": rung.bound.saves,
            "Gap ÷ floor's gap": number(_over_floor(scenario, rung), 3),
        }
        for rung in _rungs(scenario)
    ]


LADDER = View(
    name="The ladder",
    introduction="A learner's loss on a new task differs from its training loss by the **true "
    "gap**. Each bound allows for a gap of its own, and this ladder shows how many times larger "
    "that is.",
    draw=_draw,
    takeaway=_takeaway,
    subject=_subject,
    notes=_notes,
    rows=_rows,
    needs=point_needs,
)
