"""What the curves of a sweep measure: losses, gaps, one level, or information."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...analysis.evaluation import Results, terms_of
from ...analysis.promises import marked_label
from ...analysis.true_parts import Split, true_label, true_parts
from ...bounds.parameters import INPUTS
from ...bounds.terms import Term
from ...figures.description import Line
from ...figures.style import MUTED, TRAINING, TRUTH, Style
from ...scenario import Scenario, bounds_of
from ...support.arrays import Floats

_KL_VALUE = Style(MUTED, weight=1.5)
_TRUE_STYLES = {Split.INFORMATION: TRUTH, Split.PAC_BAYES: replace(TRUTH, dash=(2.5, 1))}
_WHOLE = ("total", "gap")  # These are the same in both splits.


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    lines: Callable[[Scenario, Results, Floats], tuple[Line, ...]]
    has_legend: bool = True


def measure_of(scenario: Scenario) -> Measure:
    return _MEASURES.get(scenario.figure) or _MEASURES[scenario.get("show", "loss")]


def terms_in_nats(scenario: Scenario) -> dict[str, Term]:
    """By the id of the first bound that requires each. A user's bound does not name a term."""
    bounds = bounds_of(scenario)
    proved = [id for id in (*scenario.bounds, *bounds) if not bounds[id].is_claimed]
    return {
        next(id for id in proved if term in bounds[id].requires): term
        for term in terms_of(scenario)
        if term.meanings
    }


def _line(id: str, label: str, x: Floats, y: Floats, style: Style) -> Line:
    return Line(id, label + (" = 0" if np.all(y == 0) else ""), x, y, style)


def _true_lines(
    part: str, noun: str, scenario: Scenario, results: Results, x: Floats
) -> list[Line]:
    """Return the true curve, or for one level of the gap, a true curve for each split."""
    assert results.truth
    is_whole = part in _WHOLE
    truths = {Split.INFORMATION: results.truth} if is_whole else true_parts(scenario, results)
    lines = []
    for split, truth in truths.items():
        y, error = getattr(truth, part), truth.intermediates.get(f"{part}_se")
        band = None if error is None or np.isnan(y).all() else (y - 2 * error, y + 2 * error)
        label = f"True {noun}" if is_whole else true_label(f"True {noun}", split, scenario)
        line = _line(split.id_of(f"true_{noun}"), label, x, y, _TRUE_STYLES[split])
        lines.append(replace(line, band=band))
    return lines


def _parts(
    part: str, noun: str, scenario: Scenario, results: Results, x: Floats
) -> tuple[Line, ...]:
    """Return the curves of the truth, the bounds and the yardsticks for one `part` of a loss."""
    lines, further_truths = [], []
    if results.truth:
        first, *further_truths = _true_lines(part, noun, scenario, results, x)
        lines.append(first)
    elif part == "total":
        lines.append(_line("train_loss", "Training loss", x, results.inputs.train_loss, TRAINING))
    for id, parts in results.bounds.items():
        label = marked_label(bounds_of(scenario)[id], scenario, along_sweep=True)
        lines.append(_line(id, label, x, getattr(parts, part), bounds_of(scenario)[id].style))
    for yardstick, loss in results.yardsticks.items() if part in _WHOLE else ():
        y = loss if part == "total" else loss - results.inputs.train_loss
        lines.append(_line(yardstick.column, yardstick.label, x, y, yardstick.style))
    return (*lines, *further_truths)  # In the exported CSV, a newer column follows the older ones.


def _nats(kl: str, scenario: Scenario, results: Results, x: Floats) -> tuple[Line, ...]:
    lines = [_line(kl, f"PAC-Bayes {INPUTS[kl].symbol}", x, results.values[kl], _KL_VALUE)]
    for id, term in terms_in_nats(scenario).items():
        terms = results.inputs.terms[term]
        y = terms.environment if kl == "kl_env" else terms.task @ terms.weights
        lines.append(_line(id, bounds_of(scenario)[id].label, x, y, bounds_of(scenario)[id].style))
    return tuple(lines)


_MEASURES = {
    "loss": Measure("loss", "Loss on a new task", partial(_parts, "total", "loss")),
    "gap": Measure("gap", "Gap: loss minus training loss", partial(_parts, "gap", "gap")),
    "environment_level": Measure(
        "environment_level", "Gap at the environment level", partial(_parts, "environment", "gap")
    ),
    "task_level": Measure("task_level", "Gap at the task level", partial(_parts, "task", "gap")),
    "environment_nats": Measure(
        "environment_nats", "Environment-level term (nats)", partial(_nats, "kl_env"), False
    ),
    "task_nats": Measure(
        "task_nats", "Mean task-level term (nats)", partial(_nats, "kl_task"), False
    ),
}
