"""The figures of the regression tasks before any training: simulated ones, or a user's table.

The simulated tasks depend only on the scenario, which is the checked values of the page's
parameters, so their figure is a `View`. A table's figure needs the upload too. Both are drawn along
a *section*, which is one line through the inputs. A run learns a prior from n of the tasks, and
learns each of the others from m rows. The sentences that describe a table are here too.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...figures.csv_renderer import columns_of, with_more_columns
from ...figures.description import Line, LineChart
from ...figures.style import MUTED, TRUTH, Style
from ...learning.regression.sources import (
    ENVIRONMENTS,
    CrossSection,
    TaskSource,
    cauchy_mean,
    from_table,
    section_of,
    simulated,
)
from ...learning.regression.tasks import Headings, RegressionSetting, SampleRows, Samples, Stream
from ...scenario import Scenario
from ...support.errors import InputError
from ...support.wording import counted, first_few
from ..model.view import ExplainedFigure, View
from .charts import chart_along, short_name

_STYLES = (
    Style("#0067B1"),
    Style("#C94F00", (4.5, 2)),
    Style("#00835F", (1, 1.4)),
    Style("#B5478C", (6, 1.8, 1, 1.8)),
)
_MOST_DOTS = 800  # One series of a table's figure has at most this many dots.


def simulated_chart(scenario: Scenario) -> LineChart:
    """Return the chart of the first few training tasks, each as its true function and samples."""
    source, environment = simulated(scenario.fill(RegressionSetting)), ENVIRONMENTS[scenario.env]
    section, lines = source.section, []
    for index, style in enumerate(_STYLES[: source.n]):
        task = environment.task(Stream.TRAINING_TASKS, scenario.seed, index, source.m, curve=True)
        assert task.curve is not None
        id = f"task_{task.name}"
        lines.append(Line(id, f"Task {task.name}", section.positions, task.curve.y, style))
        lines.append(Line(f"{id}_samples", "", *section.dots(task.seen), style, joined=False))
    if scenario.env == "cauchy":
        mean = cauchy_mean(section.line)
        lines.insert(0, Line("mean", "Shared mean", section.positions, mean, TRUTH))
    return chart_along(section, lines, subject(scenario))


def subject(scenario: Scenario) -> str:
    """Return the sentence that says what the chart of simulated tasks shows, for its caption."""
    source = simulated(scenario.fill(RegressionSetting))
    return (
        f"{min(source.n, len(_STYLES))} of the training tasks of the "
        f"{'Cauchy' if source.env == 'cauchy' else 'sinusoid'} environment: each one's function, "
        f"and {'some of ' if source.section.diagonal else ''}its m = {source.m} noisy samples."
    )


def simulated_takeaway(scenario: Scenario) -> str:
    """Return the sentences under the chart that say what a simulated task is, and what to do."""
    source = simulated(scenario.fill(RegressionSetting))
    shape = (
        "All tasks share the same two peaks, and each adds ripples of its own."
        if source.env == "cauchy"
        else "Each task is a sine wave on a slope, with its own height, shift and steepness."
    )
    return (
        f"{shape} Press Train to learn a prior from {counted(source.n, 'task')} with "
        f"{counted(source.m, 'sample')} each, and to test it on new tasks."
    )


def explained_table(samples: Samples, scenario: Scenario) -> ExplainedFigure:
    """Return the figure of an uploaded table, with sentences on how a run would split it.

    If the scenario does not suit the table, those sentences say why instead.
    """
    try:
        source = from_table(samples, scenario.fill(RegressionSetting))
        section, takeaway, warnings = (
            source.section,
            split_in_words(samples, source),
            source.notices,
        )

    except InputError as error:
        section, takeaway, warnings = section_of(samples), str(error), samples.notices
    summary = "The table's y against one of its features, with a few tasks picked out."
    lines = list(_table_lines(samples, section))
    chart = chart_along(section, [line for _, line in lines], summary)
    # A column of task names fits only if the exported data have a row for each point of each line.
    if "series" in columns_of(chart):
        tasks = [name for name, line in lines for _ in line.x]
        chart = replace(chart, data=with_more_columns(chart, {"task": tasks}))
    chart = replace(chart, y=replace(chart.y, label=short_name(samples.headings.y)))
    notes = list(warnings)
    if len(samples.features) > 1:
        notes.append("The x axis is the feature that is most correlated with y.")
    return ExplainedFigure(chart, takeaway, notes, warnings=warnings)


def columns_in_words(headings: Headings) -> str:
    """Return the sentence that says which of a table's columns are y, the features and the task."""
    return (
        f"It predicts the column {short_name(headings.y)} from {_some_features(headings)}, with "
        f"the rows grouped by {short_name(headings.task)}."
    )


def _some_features(headings: Headings) -> str:
    """Return the names of a table's first five features, as a list in words."""
    return first_few(headings.features, 5, short_name)


def split_in_words(samples: Samples, source: TaskSource) -> str:
    """Return the sentences on a table's size, and on how a run splits it to train and test."""
    return (
        f"The table has {len(samples.y):,} rows in {len(samples.names):,} tasks, and predicts y "
        f"from {_some_features(samples.headings)}. A run learns a prior from {source.n:,} tasks "
        f"and holds out {source.test_tasks:,}, each of which is learned from m = {source.m} of its "
        "rows and scored on the rest."
    )


def _table_lines(samples: Samples, section: CrossSection) -> Iterator[tuple[str, Line]]:
    """Yield all of a table's rows as faint dots, and then a few evenly spaced tasks in colour.

    Each line comes with its task's name, which is empty for the first.
    """

    def line(id: str, label: str, rows: SampleRows, style: Style, opacity: float) -> Line:
        """Return these rows in the order of x, thinned evenly to at most `_MOST_DOTS`."""
        x, y = section.dots(rows)
        order = np.argsort(x)
        order = order[np.linspace(0, len(x) - 1, min(len(x), _MOST_DOTS)).astype(int)]
        # Only a task with one y for each x of a lone feature is a curve.
        joined = not section.holds_others and len(np.unique(x)) == len(x) > 1
        return Line(id, label, x[order], y[order], style, opacity, joined and opacity == 1)

    everything, ends = SampleRows(samples.x, samples.y), np.cumsum(samples.sizes)
    yield "", line("all", "", everything, Style(MUTED, weight=0.3), 0.35)
    picked = np.unique(np.linspace(0, len(ends) - 1, len(_STYLES)).astype(int))
    for place, (task, style) in enumerate(zip(picked, _STYLES, strict=False), 1):
        rows = everything[ends[task] - samples.sizes[task] : ends[task]]
        yield (
            samples.names[task],
            line(f"task_{place}", short_name(samples.names[task]), rows, style, 1),
        )


SIMULATED_TASKS = View(
    name="Tasks",
    draw=simulated_chart,
    takeaway=simulated_takeaway,
    subject=subject,
    caption_names=("env", "seed"),
    controls=lambda scenario: ("seed", "caption"),
)
