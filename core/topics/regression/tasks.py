"""The tasks themselves, before any training."""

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
from ...learning.regression.tasks import RegressionSetting, Rows, Samples, Stream
from ...scenario import Scenario
from ...support.errors import InputError
from ..model.view import ExplainedFigure, View
from .look import along, short
from .users_terms import some_features

_STYLES = (
    Style("#0067B1"),
    Style("#C94F00", (4.5, 2)),
    Style("#00835F", (1, 1.4)),
    Style("#B5478C", (6, 1.8, 1, 1.8)),
)
_MOST_DOTS = 800  # of one series


def simulated_chart(scenario: Scenario) -> LineChart:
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
    return along(section, lines, subject(scenario))


def subject(scenario: Scenario) -> str:
    source = simulated(scenario.fill(RegressionSetting))
    return (
        f"{min(source.n, len(_STYLES))} of the training tasks of the "
        f"{'Cauchy' if source.env == 'cauchy' else 'sinusoid'} environment: each one's function, "
        f"and {'some of ' * source.section.diagonal}its m = {source.m} noisy samples."
    )


def simulated_takeaway(scenario: Scenario) -> str:
    source = simulated(scenario.fill(RegressionSetting))
    shape = (
        "Each task is the same two peaks plus ripples of its own."
        if source.env == "cauchy"
        else "Each task is a sine wave on a slope, with its own height, shift and steepness."
    )
    return (
        f"{shape} The meta-learner sees n = {source.n:,} tasks of m = {source.m} noisy samples "
        "each. Train, to learn a prior from them and test it on new tasks."
    )


def explained_table(samples: Samples, scenario: Scenario) -> ExplainedFigure:
    """An uploaded table's figure. If the setting does not suit it, the reading says why."""
    try:
        source = from_table(samples, scenario.fill(RegressionSetting))
        section, takeaway, notes = source.section, split_in_words(samples, source), source.notices
    except InputError as error:
        section, takeaway, notes = section_of(samples), str(error), samples.notices
    summary = "The table's y against one of its features, with a few tasks picked out."
    lines = list(_table_lines(samples, section))
    chart = along(section, [line for _, line in lines], summary)
    if "series" in columns_of(chart):  # or else the lines share their rows
        tasks = [name for name, line in lines for _ in line.x]
        chart = replace(chart, data=with_more_columns(chart, {"task": tasks}))
    chart = replace(chart, y=replace(chart.y, label=short(samples.headings.y)))
    others = len(samples.features) > 1
    which = " The x axis is the feature that is most correlated with y." * others
    return ExplainedFigure(chart, takeaway + which, notes)


def split_in_words(samples: Samples, source: TaskSource) -> str:
    return (
        f"The table has {len(samples.y):,} rows in {len(samples.names):,} tasks, and predicts y "
        f"from {some_features(samples.headings)}. A run meta-trains on {source.n:,} tasks and "
        f"holds out {source.test_tasks:,}. It learns each of those from m = {source.m} of its "
        "rows, and is scored on the rest."
    )


def _table_lines(samples: Samples, section: CrossSection) -> Iterator[tuple[str, Line]]:
    """Each with its task's name."""

    def line(id: str, label: str, rows: Rows, style: Style, opacity: float) -> Line:
        x, y = section.dots(rows)
        order = np.argsort(x)
        order = order[np.linspace(0, len(x) - 1, min(len(x), _MOST_DOTS)).astype(int)]
        # Only a task with one y for each x of a lone feature is a curve.
        joined = not section.holds_others and len(np.unique(x)) == len(x) > 1
        return Line(id, label, x[order], y[order], style, opacity, joined and opacity == 1)

    everything, ends = Rows(samples.x, samples.y), np.cumsum(samples.sizes)
    yield "", line("all", "", everything, Style(MUTED, weight=0.3), 0.35)
    picked = np.unique(np.linspace(0, len(ends) - 1, len(_STYLES)).astype(int))
    for place, (task, style) in enumerate(zip(picked, _STYLES, strict=False), 1):
        rows = everything[ends[task] - samples.sizes[task] : ends[task]]
        yield samples.names[task], line(f"task_{place}", short(samples.names[task]), rows, style, 1)


SIMULATED_TASKS = View(
    name="Tasks",
    draw=simulated_chart,
    takeaway=simulated_takeaway,
    subject=subject,
    caption_names=("env", "seed"),
    controls=lambda scenario: ("seed", "caption"),
)
