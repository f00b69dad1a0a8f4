"""Predictions on a user's table, with its own task names, row numbers and headings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...figures.csv_renderer import columns_of
from ...figures.description import LineChart
from ...learning.regression.experiment import Z_95, Result
from ...learning.regression.sources import CrossSection
from ...learning.regression.tasks import Headings, Rows, Task
from ...support.arrays import Floats, Integers
from ...support.wording import first_few
from .look import short


def columns_in_words(headings: Headings) -> str:
    return (
        f"It predicts the column {short(headings.y)} from {some_features(headings)}, with the rows "
        f"grouped by {short(headings.task)}."
    )


def some_features(headings: Headings) -> str:
    return first_few(headings.features, 5, short)


def rank_order(task: Task) -> Integers:
    return np.argsort(task.unseen.y)


def in_users_terms(chart: LineChart, task: Task, section: CrossSection) -> LineChart:
    """Its exported data gain columns after the usual ones, unless the task is simulated."""
    if (headings := task.headings) is None:
        return chart
    by_rank = section.holds_others
    rows = task.unseen[rank_order(task)] if by_rank else _drawn_points(chart, task)
    assert rows.numbers is not None
    data: dict[str, Sequence[float | str] | Floats] = {
        name: list(values) for name, values in columns_of(chart).items()
    }
    own: list[tuple[str, Sequence[float | str] | Floats]] = [
        (headings.task, [task.name] * len(rows)),
        ("row", np.where(rows.numbers > 0, rows.numbers, np.nan)),
        *zip(headings.features, rows.x.T, strict=True),
        (headings.y, rows.y),
    ]
    for name, values in own:
        while name in data and list(data[name]) != list(values):
            name += " (table)"
        data[name] = values
    return replace(chart, y=replace(chart.y, label=short(headings.y)), data=data)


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
        while name in table:  # a user's heading may be one of ours
            name += "_"
        table[name] = values.tolist()
    return table


def _drawn_points(chart: LineChart, task: Task) -> Rows:
    """Of a table with one feature. A point on a curve has the row number 0."""
    samples = {"seen": task.seen, "unseen": task.unseen}
    numbers = []
    for line in chart.lines:
        rows = samples.get(line.id)
        if rows is None or rows.numbers is None:
            numbers.append(np.zeros(len(line.x), int))
        else:
            numbers.append(rows.numbers[~np.isnan(rows.x[:, 0])])
    x, y = (np.hstack([getattr(line, axis) for line in chart.lines]) for axis in "xy")
    return Rows(x[:, None], y, np.hstack(numbers))
