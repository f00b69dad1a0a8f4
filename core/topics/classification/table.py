"""The results at one setting: the test bounds like Table 4, and apart from them the meta bounds."""

import math
from dataclasses import replace

import numpy as np

from ...figures.axes import roomy_range
from ...figures.csv_renderer import with_more_columns
from ...figures.description import Axis, DotChart, Dots, KeyEntry, Rule, Symbol
from ...figures.style import INK, MUTED
from ...support.wording import DASH, listed, number
from ..model.view import ExplainedFigure
from . import paper
from .parameters import METHODS
from .results import MEASURES, Measured, Row, measure_columns
from .styles import style_of
from .words import (
    fixed,
    guarantee,
    intervals,
    meta_bound_text,
    unfair_baseline,
    warnings,
    with_margin,
)

_MARKS: tuple[tuple[str, str, Symbol], ...] = (
    ("test_bound", "Test bound", "●"),
    ("test_error", "Test error", "□"),
)
# Their headings on screen, by their columns in exported data.
_META_TERMS = {
    "train_loss": "ê: training error, at most",
    "kl_env": "K: environment-level KL (nats)",
    "kl_task": "k: mean task-level KL (nats)",
    "env_part": "Environment level",
    "task_part": "Task level",
}
_PAPER = "Guan & Lu's test bound, in a far larger setting"
_META_BOUND_COVERS = (
    "The meta bound uses the training tasks alone, and covers only the meta-training pool's images."
)


def new_task_bounds(measured: Measured) -> ExplainedFigure:
    rows, swaps = measured.rows, measured.scenario.swaps
    series = [_dots(rows, *mark) for mark in _MARKS]
    key = [KeyEntry(label, INK, symbol) for _, label, symbol in _MARKS]
    printed = [paper.printed(row.method, swaps) for row in rows]
    theirs = np.array([float(bound.split()[0]) if bound else math.nan for bound, _ in printed])
    if not np.isnan(theirs).all():
        series.append(Dots("paper_test_bound", _PAPER, theirs, "△", (MUTED,)))
        key.append(KeyEntry(_PAPER, MUTED, "△"))
    chart = DotChart(
        note=intervals(measured),
        summary="Each method's test bound and test error on new tasks",
        x=Axis("Error rate on a new task", (0, 1)),
        key=tuple(key),
        ids=tuple(row.method for row in rows),
        rows=tuple(METHODS[row.method] for row in rows),
        series=tuple(series),
        texts=tuple(map(_bound_text, rows)),
        data={"method": [row.method for row in rows]}
        | measure_columns(rows, MEASURES)
        | {"paper_test_bound": theirs},
    )
    beside = any(error for _, error in printed)
    source = " The paper's figures are its Table 4, from a far larger setting." if beside else ""
    promise = guarantee(measured) * any(row.has("test_bound") for row in rows)
    return ExplainedFigure(
        chart,
        _takeaway(measured),
        [
            *filter(None, [(promise + source).strip()]),
            *unfair_baseline(measured),
            *warnings(measured),
        ],
        [_row(row, theirs if beside else None) for row, theirs in zip(rows, printed, strict=True)],
        scope=promise,
        table_subject=f"{chart.summary}. {intervals(measured)} {promise}{source}".strip(),
    )


def meta_bounds(measured: Measured) -> ExplainedFigure:
    found = [(row, meta) for row in measured.rows if (meta := row.trials[0].meta)]
    rows = tuple(row for row, _ in found)
    values = np.array([row["meta_bound"].mean for row in rows])
    chart = DotChart(
        summary="Each objective's meta bound, beside its test error",
        x=Axis("Error rate on a new task", (0.01, roomy_range(2 * values, True)[1]), log=True),
        key=(KeyEntry("Meta bound", INK, "◆"), KeyEntry("Test error", INK, "□")),
        ids=tuple(row.method for row in rows),
        rows=tuple(METHODS[row.method] for row in rows),
        series=(_dots(rows, "meta_bound", "Meta bound", "◆"), _dots(rows, *_MARKS[1])),
        texts=tuple(map(meta_bound_text, rows)),
        rule=Rule("vacuous from 1", 1.0),
    )
    terms = [_meta_terms(row) for row in rows]
    more = {name: [row[name] for row in terms] for name in _META_TERMS}
    chart = replace(chart, data=with_more_columns(chart, more))
    verdict = "vacuous" if values.min() >= 1 else f"at best {number(values.min())}"
    return ExplainedFigure(
        chart,
        f"The meta bound is {verdict}. The hyper-posterior is K = "
        f"{found[0][1].inputs.kl_env[0]:,.0f} nats from the hyper-prior, and there are only "
        f"n = {measured.scenario.n:,} tasks to pay for it.",
        [
            f"{_META_BOUND_COVERS} K counts every dimension of the prior's parameters. The "
            "formula on Guan & Lu's slides lacks that factor, and gives a far smaller K.",
            *["The certificates use fresh tasks, which did not choose the prior, so their K is 0."]
            * bool(measured.scenario.fresh_tasks),
        ],
        list(map(_meta_row, rows)),
        scope=_META_BOUND_COVERS,
        table_subject="Each objective's meta bound, with its inputs and its two levels. "
        + _META_BOUND_COVERS,
    )


def _dots(rows: tuple[Row, ...], measure: str, label: str, symbol: Symbol) -> Dots:
    means, margins = np.array([(row[measure].mean, row[measure].margin) for row in rows]).T
    colours = tuple(style_of(row.method).colour for row in rows)
    return Dots(measure, label, means, symbol, colours, (means - margins, means + margins))


def _bound_text(row: Row) -> str:
    bound = row["test_bound"].mean
    return "no bound" if math.isnan(bound) else f"bound {fixed(bound)}"


def _takeaway(measured: Measured) -> str:
    bounds = {row.method: row["test_bound"] for row in measured.rows}
    bounds = {method: bound for method, bound in bounds.items() if not math.isnan(bound.mean)}
    if not bounds:
        return "None of these methods has a test bound here."
    best, *others = sorted(bounds, key=lambda method: bounds[method].mean)
    error = next(row["test_error"] for row in measured.rows if row.method == best)
    text = (
        f"{METHODS[best]}: the mean test bound is {fixed(bounds[best].mean)}, and the measured "
        f"error is {fixed(error.mean)}."
    )
    close = [id for id in others if bounds[id].mean - bounds[best].mean < bounds[best].margin]
    if close:
        text += f" Within that bound's interval: {listed([METHODS[id] for id in close])}."
    if "scratch" in others:
        text += f" Without meta-learning the bound is {fixed(bounds['scratch'].mean)}."
    return text


def _row(row: Row, printed: tuple[str, str] | None) -> dict[str, str]:
    cells = {
        "Method": METHODS[row.method],
        "Test bound": with_margin(row["test_bound"]),
        "Test error": with_margin(row["test_error"], percent=True),
        "Error at mean weights": with_margin(row["mean_network_error"], percent=True),
        "Meta bound": meta_bound_text(row),
    }
    if printed:
        cells["Paper's test bound"], cells["Paper's test error (%)"] = (x or DASH for x in printed)
    return cells


def _meta_terms(row: Row) -> dict[str, float]:
    """Means over the seeds."""
    by_seed = [
        (x.inputs.train_loss, x.inputs.kl_env, x.inputs.kl_task, x.parts.environment, x.parts.task)
        for trial in row.trials
        if (x := trial.meta)
    ]
    return dict(zip(_META_TERMS, np.mean(by_seed, axis=0).ravel().tolist(), strict=True))


def _meta_row(row: Row) -> dict[str, str]:
    cells = {_META_TERMS[name]: number(value) for name, value in _meta_terms(row).items()}
    return {"Method": METHODS[row.method], **cells, "Meta bound": meta_bound_text(row)}
