"""The figures of what a regression run learned: its priors, and its predictions on a new task.

A prior is a distribution over networks, so it is shown as functions drawn from it. Functions are
drawn along a *section*, which is one line through the inputs. A new task has *seen* rows, which the
methods learn from, and *unseen* rows, which they are scored on. For a user's table, exported
predictions carry the table's task names, row numbers and headings. `run` puts the figures on tabs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...figures.csv_renderer import columns_of
from ...figures.description import Line, LineChart
from ...figures.style import INK, MUTED, TRUTH, Style
from ...learning.regression.experiment import DOTS_DRAWN, Z_95, Predictions, Result
from ...learning.regression.sources import CrossSection, cauchy_mean
from ...learning.regression.tasks import Headings, SampleRows, Task
from ...support.arrays import Floats, Integers
from ...support.wording import listed, number
from ..model.view import ExplainedFigure
from .charts import STYLES, axis_around, chart_along, short_name
from .parameters import METHODS

_FAINT_DOTS = Style(MUTED, weight=0.3)
_SEEN_DOTS = Style(INK, weight=2.1)


def priors(result: Result) -> ExplainedFigure:
    """Return the figure of functions drawn from the priors, before and after meta-training.

    It shows the first method that learns priors. For comparison, it adds the mean that all Cauchy
    tasks share, or else the training samples.
    """
    pictures = result.pictures
    section, x = pictures.section, pictures.section.positions
    lines = list(_bundle("before", "Before", x, pictures.before, STYLES["scratch"]))
    takeaway = "The thin lines show which curves the untrained prior expects."
    notes = [f"Each thin line is one network, drawn at random from a prior{_of_seed(result)}."]
    if method := next(iter(pictures.after), None):
        lines += _bundle("after", "After", x, pictures.after[method], STYLES[method])
        takeaway = (
            "The thin lines show which curves the prior expects, before and after meta-training "
            f"with {METHODS[method]}."
        )
    if result.env == "cauchy":
        mean = cauchy_mean(section.line)
        lines.append(Line("mean", "Shared mean", x, mean, replace(TRUTH, weight=1.4)))
        if method:
            before, after = (
                number(float(np.sqrt(np.mean(np.square(drawn - mean)))), 2)
                for drawn in (pictures.before, pictures.after[method])
            )
            takeaway += (
                f" Their distance from the curve that all tasks share went from {before} to "
                f"{after}."
            )
            notes.append("The distance is the root of the mean squared difference.")
    else:
        lines.append(Line("samples", "", *section.dots(pictures.training), _FAINT_DOTS, 0.6, False))
        takeaway += " The dots are the training samples."
    chart = chart_along(
        section, lines, "Functions drawn from the prior, before and after meta-training."
    )
    if section.holds_others:
        chart = replace(chart, note="The other features are held at their means.")
    return ExplainedFigure(chart, takeaway, notes)


def predictions(result: Result, shown_task: int) -> ExplainedFigure:
    """Return the figure of one held-out task's predictions. `shown_task` counts from 1."""
    examples, section = result.pictures.examples, result.pictures.section
    index = min(shown_task, len(examples)) - 1
    example = examples[index]
    task = replace(example.task, unseen=example.task.unseen[:DOTS_DRAWN])
    which = f"the new task {short_name(task.name)}" if task.headings else "a new task"
    has_bands = any(method != "maml" for method in result.scores)
    summary = f"Predictions on {which}{', with 95% bands' if has_bands else ''}."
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
        chart = chart_along(section, lines, summary)
    if (scored := len(example.task.unseen)) > DOTS_DRAWN:
        left_out = f"Only {DOTS_DRAWN} of the task's {scored:,} scored rows are drawn."
        chart = replace(chart, note=f"{chart.note} {left_out}".strip())
    chart = _in_users_terms(chart, task, section)
    errors = {
        method: f"{number(score.errors[0, index], 3)} with {_in_a_sentence(method)}"
        for method, score in result.scores.items()
    }
    leading = next((method for method in errors if method != "scratch"), "scratch")
    compared = [errors.pop(method) for method in (leading, "scratch") if method in errors]
    notes = [f"The error on this task is {listed(list(errors.values()))}."] if errors else []
    notes.append(f"Each method learned this task from m = {result.m} of its samples.")
    notes += [
        f"A band reaches {Z_95} standard deviations to each side of the prediction, noise "
        f"included. With {_in_a_sentence(method)}, the bands hold {score.coverage:.0%} of the "
        "values of all new tasks."
        for method, score in result.scores.items()
        if not np.isnan(score.coverage)
    ][:1]
    if section.diagonal:
        notes.append(
            "The figure is a cut along x₁ = x₂. The dots are the "
            f"{len(section.dots(task.seen)[0])} of the {result.m} samples that lie near that cut, "
            "so they need not touch the true curve."
        )
    return ExplainedFigure(
        chart,
        f"On new task {short_name(task.name)}{_of_seed(result)}, the root-mean-square error is "
        f"{listed(compared)}.",
        notes,
    )


def _of_seed(result: Result) -> str:
    """Return the words that name the seed that is drawn, if the run had several."""
    return f" of seed {result.seeds[0]}" if len(result.seeds) > 1 else ""


def _in_a_sentence(method: str) -> str:
    """Return a method's name as it is written in the middle of a sentence."""
    return METHODS[method].lower() if method == "scratch" else METHODS[method]


def _bundle(id: str, label: str, x: Floats, drawn: Floats, style: Style) -> Iterator[Line]:
    """Yield a thin line for each of the functions `drawn`, and a labelled line for their mean."""
    thin = Style(style.colour, weight=0.45)
    for place, values in enumerate(drawn, 1):
        yield Line(f"{id}_{place}", "", x, values, thin, 0.45)
    yield Line(f"{id}_mean", f"{label}: mean", x, drawn.mean(axis=0), style)


def _predicted(predicted: Predictions, x: Floats, order: slice | Sequence[int]) -> list[Line]:
    """Return each method's predicted line with its 95% band, taking the points in this `order`.

    MAML has no band. PACOH's is left out beside GOHP's, since a third band would hide the others.
    """
    lines = []
    for method, values in reversed(list(predicted.items())):
        mean, sd = np.array(values)[:, order]
        bare = np.isnan(sd).any() or (method == "pacoh" and "gohp" in predicted)
        band = None if bare else (mean - Z_95 * sd, mean + Z_95 * sd)
        lines.append(Line(method, METHODS[method], x, mean, STYLES[method], band=band))
    return lines


def _by_rank(task: Task, predicted: Predictions, summary: str) -> LineChart:
    """Return the chart of predicted and observed values, with the rows in the order of their y.

    It is for a table with several features, where no one of them can be the x axis.
    """
    observed = task.unseen.y
    order = _rank_order(task).tolist()
    ranks = np.arange(1.0, len(order) + 1)
    lines = _predicted(predicted, ranks, order)
    lines.append(Line("observed", "Observed", ranks, observed[order], Style(INK), joined=False))
    heights = (values for line in lines for values in (line.y, *(line.band or ())))
    return LineChart(
        summary=summary,
        x=axis_around("The rows to predict, in order of their y", "rank", [ranks]),
        y=axis_around("y", "y", heights),
        lines=tuple(lines),
    )


def _rank_order(task: Task) -> Integers:
    """Return the indices that sort a task's unseen rows by their y."""
    return np.argsort(task.unseen.y)


def _in_users_terms(chart: LineChart, task: Task, section: CrossSection) -> LineChart:
    """Return the chart with the table's name for y, and its columns added to the exported data.

    A column whose name is taken by other values gets the ending " (table)". The chart of a
    simulated task is returned as it is.
    """
    if (headings := task.headings) is None:
        return chart
    by_rank = section.holds_others
    rows = task.unseen[_rank_order(task)] if by_rank else _drawn_points(chart, task)
    assert rows.numbers is not None
    data: dict[str, Sequence[float | str] | Floats] = {
        name: list(values) for name, values in columns_of(chart).items()
    }
    table_columns: list[tuple[str, Sequence[float | str] | Floats]] = [
        (headings.task, [task.name] * len(rows)),
        ("row", np.where(rows.numbers > 0, rows.numbers, np.nan)),
        *zip(headings.features, rows.x.T, strict=True),
        (headings.y, rows.y),
    ]
    for name, values in table_columns:
        while name in data and list(data[name]) != list(values):
            name += " (table)"
        data[name] = values
    return replace(chart, y=replace(chart.y, label=short_name(headings.y)), data=data)


def all_predictions(result: Result) -> dict[str, list[float | str]]:
    """Return the columns of a table of every scored row of every held-out task of the first seed.

    Each row has its task, its place in the user's file, its features and its y. Then come each
    method's prediction and the two ends of its 95% band.
    """
    examples = result.pictures.examples
    scored = [example.task.unseen for example in examples]
    x = np.vstack([rows.x for rows in scored])
    simulated = Headings(task="task", y="y", features=[f"x{k + 1}" for k in range(x.shape[1])])
    headings = examples[0].task.headings or simulated
    names = np.repeat([example.task.name for example in examples], list(map(len, scored)))
    columns = [(headings.task, names)]
    if numbers := [rows.numbers for rows in scored if rows.numbers is not None]:
        columns.append(("row", np.hstack(numbers)))
    columns += zip(headings.features, x.T, strict=True)
    columns.append((headings.y, np.hstack([rows.y for rows in scored])))
    for method in result.scores:
        mean, sd = np.hstack([example.on_rows[method] for example in examples])
        ends = {"": mean, "_low": mean - Z_95 * sd, "_high": mean + Z_95 * sd}
        columns += [(method + ending, values) for ending, values in ends.items()]
    table: dict[str, list[float | str]] = {}
    for name, values in columns:
        while name in table:  # A user's heading may be one of ours.
            name += "_"
        table[name] = values.tolist()
    return table


def _drawn_points(chart: LineChart, task: Task) -> SampleRows:
    """Return every point of the chart's lines, with its row number in a table of one feature.

    A point on a predicted curve is no row of the table, and has the number 0.
    """
    samples = {"seen": task.seen, "unseen": task.unseen}
    numbers = []
    for line in chart.lines:
        rows = samples.get(line.id)
        if rows is None or rows.numbers is None:
            numbers.append(np.zeros(len(line.x), int))
        else:
            numbers.append(rows.numbers[~np.isnan(rows.x[:, 0])])
    x, y = (np.hstack([getattr(line, axis) for line in chart.lines]) for axis in "xy")
    return SampleRows(x[:, None], y, np.hstack(numbers))
