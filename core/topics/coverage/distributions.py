"""How the losses, the KL values and the bounds vary from one training set to the next."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...analysis.coverage import coverage, coverage_needs
from ...bounds.parameters import KL_VALUES
from ...figures.axes import fitted_axis, tight_range
from ...figures.description import Axis, Line, LineChart, Rule, Shading
from ...figures.style import TRAINING, TRUTH, Style
from ...scenario import Scenario, bounds_of, posed_problem
from ...support.arrays import Floats
from ...support.wording import number
from ..model.view import Rows, View
from ..text.notes import missing_zeros
from .violations import draws_names, silent_draws

_QUANTILES = np.linspace(0, 1, 201)
_OF_A_BOUND = ("bound", "margin")
_MOST_BINS = 50


def _losses(scenario: Scenario) -> list[tuple[str, str, Floats, Style]]:
    found = coverage(scenario)
    return [
        ("true_loss", "True loss", found.draws.true_loss, TRUTH),
        ("train_loss", "Training loss", found.draws.train_loss, TRAINING),
        *(
            (id, bounds_of(scenario)[id].label, values, bounds_of(scenario)[id].style)
            for id, values in found.bounds.items()
        ),
    ]


def _spread(scenario: Scenario) -> LineChart:
    lines = tuple(
        Line(id, label, _QUANTILES, np.quantile(values, _QUANTILES, method="inverted_cdf"), style)
        for id, label, values, style in _losses(scenario)
    )
    heights = np.concatenate([line.y for line in lines])
    y = fitted_axis("Loss on a new task", heights, "auto", True, scenario.yrange, True)
    return LineChart(
        note="Each curve is sorted by itself, so a flat one hardly varies between training sets.",
        summary="The quantiles of the losses and the bounds over the draws",
        x=Axis("Share of training sets at or below this value", (0.0, 1.0), name="quantile"),
        y=replace(y, name="loss"),
        lines=lines,
        shading=Shading("vacuous (1 or more)", np.array([0.0, 1.0]), np.ones(2)),
    )


def _extent(values: Floats) -> str:
    low, high = number(values.min()), number(values.max())
    return f"is {low}" if low == high else f"runs from {low} to {high}"


def _spread_takeaway(scenario: Scenario) -> str:
    draws = coverage(scenario).draws
    over = (
        "On this one training set"
        if scenario.draws == 1
        else f"Over {scenario.draws:,} training sets"
    )
    return (
        f"{over}, the learner's true loss {_extent(draws.true_loss)}, and its training loss "
        f"{_extent(draws.train_loss)}."
    )


def _summary(scenario: Scenario) -> Rows:
    draws = coverage(scenario).draws
    columns = {label: values for _, label, values, _ in _losses(scenario)}
    columns |= {
        "Environment-level KL (nats)": draws.kl_env,
        "Mean task-level KL (nats)": draws.kl_task,
    }
    statistics: dict[str, Callable[[Floats], Any]] = {
        "Least": np.min,
        "Mean": np.mean,
        "Standard deviation": _deviation,
        "Greatest": np.max,
    }
    return [
        {"Over the draws": label}
        | {name: number(float(of(values))) for name, of in statistics.items()}
        for label, values in columns.items()
    ]


def _deviation(values: Floats) -> float:
    return float(np.std(values - values[0]))  # exactly 0 for a constant


def _with_its_bound(scenario: Scenario) -> Scenario:
    return scenario.replace(bounds=[scenario.bound] * (scenario.quantity in _OF_A_BOUND))


def _quantity(scenario: Scenario) -> tuple[str, Floats]:
    """Its name, and its value on each draw. A bound that does not apply has none."""
    found, name = coverage(_with_its_bound(scenario)), scenario.quantity
    draws, label = found.draws, scenario.options("quantity")[name]
    if name in _OF_A_BOUND:
        label = (
            f"The {bounds_of(scenario)[scenario.bound].label} bound"
            + " minus the true loss" * (name == "margin")
        )
        if scenario.bound not in found.bounds:
            return label, np.empty(0)
        return label, found.bounds[scenario.bound] - draws.true_loss * (name == "margin")
    if name == "gap":
        return "Gap: true loss minus training loss", draws.true_loss - draws.train_loss
    return label + " (nats)" * name.startswith("kl_"), getattr(draws, name)


def _bins(values: Floats) -> Floats:
    middle, width = (float(np.mean(values)), float(np.ptp(values))) if values.size else (0.0, 0.0)
    if width <= 1e-9 * abs(middle):
        return np.asarray(middle + (abs(middle) or 1) * np.array([-0.1, -0.002, 0.002, 0.1]))
    return np.linspace(
        float(values.min()), float(values.max()), min(max(values.size // 5, 5), _MOST_BINS) + 1
    )


def _histogram(scenario: Scenario) -> LineChart:
    label, values = _quantity(scenario)
    counts, edges = np.histogram(values, _bins(values))
    x, y = np.repeat(edges, 2), np.r_[0.0, np.repeat(counts, 2), 0.0]
    style = (
        bounds_of(scenario)[scenario.bound].style if scenario.quantity in _OF_A_BOUND else TRAINING
    )
    low, high = tight_range(x, log=False)
    room = (high - low) / 25
    at_zero = scenario.quantity in ("gap", "margin") and low <= 0 <= high
    mean = float(np.mean(values)) if values.size else 0.0
    return LineChart(
        summary=f"{label}: a histogram over the draws",
        x=Axis(label, (low - room, high + room), name=scenario.quantity),
        y=fitted_axis("Training sets", np.append(y, 5), "linear", False, scenario.yrange, True),
        lines=(Line("draws", "", x, y, Style(style.colour), band=(np.zeros_like(y), y)),),
        rule=Rule("0", 0.0)
        if at_zero
        else Rule(f"mean {number(mean)}", mean)
        if values.size
        else None,
        data={"from": edges[:-1], "to": edges[1:], "training_sets": counts.astype(float)},
    )


def _histogram_takeaway(scenario: Scenario) -> str:
    label, values = _quantity(scenario)
    if not values.size:
        return f"{bounds_of(scenario)[scenario.bound].label} has no value on any draw."
    if np.ptp(values) == 0:
        why = posed_problem(scenario).why_kl_is_constant(scenario) * (
            scenario.quantity in KL_VALUES
        )
        which = "every" if values.size > 1 else "this"
        return f"{label}: {number(values[0])} on {which} draw. {why}".rstrip()
    text = (
        f"{label.partition(':')[0]} {_extent(values)}, with a mean of "
        f"{number(float(values.mean()))}."
    )
    if scenario.quantity in ("gap", "margin"):
        below = np.sum(values < -posed_problem(scenario).rounding)
        text += f" It is below 0 on {below:,} of {values.size:,} training sets."
    return text


SPREAD = View(
    name="All draws",
    table_subject=lambda scenario: (
        "How the losses and the bounds vary from one training set to another."
    ),
    draw=_spread,
    takeaway=_spread_takeaway,
    subject=lambda scenario: (
        "Quantiles of the true loss, the training loss and the bounds, over training sets drawn "
        f"from a {posed_problem(scenario).name}."
    ),
    notes=lambda scenario, chart: list(
        filter(None, [missing_zeros(chart), *silent_draws(scenario)])
    ),
    rows=_summary,
    needs=coverage_needs,
    caption_names=draws_names,
    table_names=lambda scenario: draws_names(scenario, *KL_VALUES),
    per_draw=True,
)
HISTOGRAM = View(
    name="One quantity",
    draw=_histogram,
    takeaway=_histogram_takeaway,
    subject=lambda scenario: (
        f"{_quantity(scenario)[0]}, over training sets drawn from a {posed_problem(scenario).name}."
    ),
    notes=lambda scenario, _: silent_draws(_with_its_bound(scenario)),
    needs=lambda scenario: coverage_needs(_with_its_bound(scenario)),
    bounds=lambda scenario: _with_its_bound(scenario).bounds,
    caption_names=lambda scenario: draws_names(_with_its_bound(scenario), scenario.quantity),
    per_draw=True,
)
