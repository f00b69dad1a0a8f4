"""The results at one setting: the test bounds like Table 4, and apart from them the meta bounds."""

import math

import numpy as np

from ...figures.axes import roomy_range
from ...figures.description import Axis, DotChart, Dots, KeyEntry, Rule, Symbol
from ...figures.style import INK, MUTED
from ...learning.classification.certificates import MetaBound
from ...learning.classification.results import MEASURES, Measured, Row
from ...page_settings.classification import METHODS
from ...wording import DASH, number
from ..panel import Panel
from . import paper
from .styles import style_of
from .words import fixed, guarantee, intervals, meta_bound_text, warnings, with_margin

_MARKS: tuple[tuple[str, str, Symbol], ...] = (
    ("test_bound", "Test bound", "●"),
    ("test_error", "Test error", "□"),
)
_PAPER = "Guan & Lu's test bound, in a far larger setting"


def test_bounds(measured: Measured) -> Panel:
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
        texts=tuple(
            f"error {fixed(row['test_error'].mean)}, bound {fixed(row['test_bound'].mean)}"
            for row in rows
        ),
        data={"method": [row.method for row in rows]}
        | {
            name + end: [getattr(row[name], part) for row in rows]
            for name in MEASURES
            for end, part in (("", "mean"), ("_ci", "margin"))
        }
        | {"paper_test_bound": theirs},
    )
    beside = any(error for _, error in printed)
    source = (
        " The paper's figures are from its Table 4, for a far larger setting than this run's."
        if beside
        else ""
    )
    return Panel(
        chart,
        _reading(measured),
        [guarantee(measured) + source, *warnings(measured)],
        [_row(row, theirs if beside else None) for row, theirs in zip(rows, printed, strict=True)],
    )


def meta_bounds(measured: Measured) -> Panel:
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
    verdict = "vacuous" if values.min() >= 1 else f"at best {number(values.min())}"
    return Panel(
        chart,
        f"The meta bound is {verdict}. The hyper-posterior is K = "
        f"{found[0][1].inputs.kl_env[0]:,.0f} nats from the hyper-prior, and there are only "
        f"n = {measured.scenario.n:,} tasks to pay for it.",
        [
            "The meta bound uses the training tasks alone, and the test bound a new task's own "
            "samples. K counts every dimension of the prior's parameters. The formula on Guan & "
            "Lu's slides lacks that factor, and gives a far smaller K."
        ],
        [_meta_row(row, [trial.meta for trial in row.trials if trial.meta]) for row in rows],
    )


def _dots(rows: tuple[Row, ...], measure: str, label: str, symbol: Symbol) -> Dots:
    means, margins = np.array([(row[measure].mean, row[measure].margin) for row in rows]).T
    colours = tuple(style_of(row.method).colour for row in rows)
    return Dots(measure, label, means, symbol, colours, (means - margins, means + margins))


def _reading(measured: Measured) -> str:
    bounded = [row for row in measured.rows if not math.isnan(row["test_bound"].mean)]
    if not bounded:
        return "None of these methods has a test bound here."
    best = min(bounded, key=lambda row: row["test_bound"].mean)
    text = (
        f"{METHODS[best.method]}{' is lowest' if len(bounded) > 1 else ''}: it bounds a new task's "
        f"error by {fixed(best['test_bound'].mean)}, and the measured error is "
        f"{fixed(best['test_error'].mean)}."
    )
    scratch = next((row for row in bounded if row.method == "scratch" and row is not best), None)
    if scratch:
        text += f" Without meta-learning the bound is {fixed(scratch['test_bound'].mean)}."
    bound = best["test_bound"]
    if any(
        row["test_bound"].mean - bound.mean < bound.margin for row in bounded if row is not best
    ):
        text += " Others lie within its interval."
    return text


def _row(row: Row, printed: tuple[str, str] | None) -> dict[str, str]:
    cells = {
        "Method": METHODS[row.method],
        "Test bound": with_margin(row["test_bound"]),
        "Test error (%)": with_margin(row["test_error"], 1, 100),
        "Error at mean weights (%)": with_margin(row["mean_network_error"], 1, 100),
        "Meta bound": meta_bound_text(row),
    }
    if printed:
        cells["Paper's test bound"], cells["Paper's test error (%)"] = (x or DASH for x in printed)
    return cells


def _meta_row(row: Row, metas: list[MetaBound]) -> dict[str, str]:
    terms = {
        "ê: training error, at most": [meta.inputs.train_loss for meta in metas],
        "K: environment-level KL (nats)": [meta.inputs.kl_env for meta in metas],
        "k: mean task-level KL (nats)": [meta.inputs.kl_task for meta in metas],
        "Environment level": [meta.parts.environment for meta in metas],
        "Task level": [meta.parts.task for meta in metas],
    }
    cells = {label: number(float(np.mean(values))) for label, values in terms.items()}
    return {"Method": METHODS[row.method], **cells, "Meta bound": meta_bound_text(row)}
