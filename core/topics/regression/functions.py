"""The priors' functions, and the predictions on a new task."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...figures.description import Line, LineChart
from ...figures.style import INK, MUTED, TRUTH, Style
from ...learning.regression.experiment import DOTS_DRAWN, Z_95, Predictions, Result
from ...learning.regression.sources import cauchy_mean
from ...learning.regression.tasks import Task
from ...support.arrays import Floats
from ...support.wording import listed, number
from ..model.view import ExplainedFigure
from .look import STYLES, along, axis_around, short
from .parameters import METHODS
from .users_terms import in_users_terms, rank_order

_FAINT_DOTS = Style(MUTED, weight=0.3)
_SEEN_DOTS = Style(INK, weight=2.1)


def priors(result: Result) -> ExplainedFigure:
    pictures = result.pictures
    section, x = pictures.section, pictures.section.positions
    lines = list(_bundle("before", "Before", x, pictures.before, STYLES["scratch"]))
    takeaway = f"Each thin line is a network drawn from a prior{_of_seed(result)}."
    if method := next(iter(pictures.after), None):
        lines += _bundle("after", "After", x, pictures.after[method], STYLES[method])
        takeaway += (
            f" Before is the untrained prior, and after is meta-trained with {METHODS[method]}."
        )
    if result.env == "cauchy":
        mean = cauchy_mean(section.line)
        lines.append(Line("mean", "Shared mean", x, mean, replace(TRUTH, weight=1.4)))
        if method:
            before, after = (
                number(float(np.sqrt(np.mean(np.square(drawn - mean)))), 2)
                for drawn in (pictures.before, pictures.after[method])
            )
            takeaway += f" Their RMS distance from the shared mean went from {before} to {after}."
    else:
        lines.append(Line("samples", "", *section.dots(pictures.training), _FAINT_DOTS, 0.6, False))
        takeaway += " Dots are training samples."
    chart = along(section, lines, "Functions drawn from the prior, before and after meta-training.")
    if section.holds_others:
        chart = replace(chart, note="The other features are held at their means.")
    return ExplainedFigure(chart, takeaway)


def predictions(result: Result, shown_task: int) -> ExplainedFigure:
    """Return the figure of one held-out task's predictions. `shown_task` counts from 1."""
    examples, section = result.pictures.examples, result.pictures.section
    index = min(shown_task, len(examples)) - 1
    example = examples[index]
    task = replace(example.task, unseen=example.task.unseen[:DOTS_DRAWN])
    which = f"the new task {short(task.name)}" if task.headings else "a new task"
    summary = f"Predictions on {which}{', with 95% bands' * bool(set(result.scores) - {'maml'})}."
    if section.holds_others:
        chart = _by_rank(task, example.on_rows, summary)
    else:
        lines = _predicted(example.on_section, section.positions, slice(None))
        if task.curve is not None:
            lines.append(Line("truth", "Truth", section.positions, task.curve.y, TRUTH))
        else:
            lines.append(
                Line(
                    "unseen",
                    "Scored on (small dots)",
                    *section.dots(task.unseen),
                    _FAINT_DOTS,
                    1,
                    False,
                )
            )
        label = "" if section.diagonal else "Learned from"
        lines.append(Line("seen", label, *section.dots(task.seen), _SEEN_DOTS, joined=False))
        chart = along(section, lines, summary)
    if (scored := len(example.task.unseen)) > DOTS_DRAWN:
        left_out = f"Only {DOTS_DRAWN} of the task's {scored:,} scored rows are drawn."
        chart = replace(chart, note=f"{chart.note} {left_out}".strip())
    chart = in_users_terms(chart, task, section)
    errors = [
        f"{number(score.errors[0, index], 3)} with {_in_a_sentence(method)}"
        for method, score in result.scores.items()
    ]
    bands = [
        f" Bands are the mean ± {Z_95} standard deviations, noise included. With "
        f"{_in_a_sentence(method)}, they hold {score.coverage:.0%} of the values of all new tasks."
        for method, score in result.scores.items()
        if not np.isnan(score.coverage)
    ]
    notes = [
        f"Tasks have two inputs, and the figure is a cut along x₁ = x₂. The dots are the "
        f"{len(section.dots(task.seen)[0])} of the {result.m} samples that lie near that cut, so "
        "they need not touch the truth."
    ] * section.diagonal
    return ExplainedFigure(
        chart,
        f"New task {short(task.name)}{_of_seed(result)}, from m = {result.m} samples: the RMSE is "
        f"{listed(errors)}.{''.join(bands[:1])}",
        notes,
    )


def _of_seed(result: Result) -> str:
    return f" of seed {result.seeds[0]}" * (len(result.seeds) > 1)


def _in_a_sentence(method: str) -> str:
    return METHODS[method].lower() if method == "scratch" else METHODS[method]


def _bundle(id: str, label: str, x: Floats, drawn: Floats, style: Style) -> Iterator[Line]:
    thin = Style(style.colour, weight=0.45)
    for place, values in enumerate(drawn, 1):
        yield Line(f"{id}_{place}", "", x, values, thin, 0.45)
    yield Line(f"{id}_mean", f"{label}: mean", x, drawn.mean(axis=0), style)


def _predicted(predicted: Predictions, x: Floats, order: slice | Sequence[int]) -> list[Line]:
    """A third band would hide the others, so PACOH's goes without beside GOHP's."""
    lines = []
    for method, values in reversed(list(predicted.items())):
        mean, sd = np.array(values)[:, order]
        bare = np.isnan(sd).any() or (method == "pacoh" and "gohp" in predicted)
        band = None if bare else (mean - Z_95 * sd, mean + Z_95 * sd)
        lines.append(Line(method, METHODS[method], x, mean, STYLES[method], band=band))
    return lines


def _by_rank(task: Task, predicted: Predictions, summary: str) -> LineChart:
    """With several features, no one of them can be the x axis."""
    observed = task.unseen.y
    order = rank_order(task).tolist()
    ranks = np.arange(1.0, len(order) + 1)
    lines = _predicted(predicted, ranks, order)
    lines.append(Line("observed", "Observed", ranks, observed[order], Style(INK), joined=False))
    heights = (part for line in lines for part in (line.y, *(line.band or ())))
    return LineChart(
        summary=summary,
        x=axis_around("The rows to predict, in order of their y", "rank", [ranks]),
        y=axis_around("y", "y", heights),
        lines=tuple(lines),
    )
