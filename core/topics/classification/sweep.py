"""The figures of a classification sweep, like Figure 1 of Guan & Lu.

A *sweep* trains again at several values of one parameter: the number of tasks n, their samples m,
or the number of swapped pixels. Each figure shows one *measure* against that parameter. A measure
is the test error, the bound on one new task's error, or one of the three *certificates*, which
bound the mean error over new tasks. `results` defines them.
"""

from dataclasses import replace

import numpy as np

from ...figures.axes import roomy_range, tight_range
from ...figures.csv_renderer import columns_of, with_more_columns
from ...figures.description import Axis, Line, LineChart
from ...support.wording import exact
from ..model.view import ExplainedFigure, Rows
from .experiment import swept_settings
from .parameters import META_LEARNERS, METHODS, style_of
from .results import (
    CERTIFICATES,
    COLUMN_GROUPS,
    FRESH_MEASURES,
    HOLDOUT,
    MEASURES,
    META,
    UNSEEN,
    Measured,
    Row,
    measure_columns,
)
from .words import (
    at_most,
    bound_warnings,
    certificate_warnings,
    fixed,
    fresh_basis,
    interval_basis,
    meta_bound_text,
    unfair_baseline,
    what_is_covered,
    what_test_bound_covers,
    with_margin,
)

# Each of these measures has a tab. When a run ends, the page shows the last one that it has.
LABELS = {"test_error": "Test error", "test_bound": "Test bound"}
LABELS |= {kind.id: kind.label for kind in (HOLDOUT, META, UNSEEN)}
_ERRORS = {kind.id: kind.error for kind in CERTIFICATES}
# Each bound limits the error on these images.
_COVERS = {"test_bound": META.covers} | {kind.id: kind.covers for kind in CERTIFICATES}


def methods_with(measured: Measured, measure: str) -> list[str]:
    """Return the methods that have a value of this measure so far, in the order of their rows."""
    return [*dict.fromkeys(row.method for row in measured.rows if not np.isnan(row[measure].mean))]


def swept(measured: Measured, measure: str) -> ExplainedFigure:
    """Return the figure of one measure against the swept parameter, with a line for each method.

    A certificate's line comes with a faint line for the error that it bounds.
    """
    scenario = measured.scenario
    parameter = scenario.number(scenario.x_sweep.name)
    planned = np.array(list(swept_settings(scenario)), dtype=float)
    lines = [_line(measured, method, measure) for method in methods_with(measured, measure)]
    errors = [_error_line(measured, line, _ERRORS[measure]) for line in lines if measure in _ERRORS]
    low, high = tight_range(planned, parameter.log)
    room = (high / low) ** 0.03 if parameter.log else (high - low) * 0.03
    span = (low / room, high * room) if parameter.log else (low - room, high + room)
    top = min(roomy_range(1.1 * np.concatenate([line.y for line in lines]), False)[1], 1.0)
    chart = LineChart(
        note=f"{fresh_basis(measured)} The faint lines are the measured errors."
        if errors
        else interval_basis(measured),
        summary=f"{LABELS[measure]} of each method, against {parameter.caption}",
        x=Axis(
            parameter.caption,
            span,
            parameter.log,
            tuple((value, f"{value:,.0f}") for value in planned.tolist()),
            parameter.name,
        ),
        y=Axis(LABELS[measure] + ("" if errors else " on a new task"), (0, top), name=measure),
        lines=tuple(lines),
        faint=tuple(errors),
        dotted=True,
    )
    chart = replace(chart, data=with_more_columns(chart, _every_measure(measured, chart)))
    if measure == "test_bound":
        covered, cautions = [what_test_bound_covers(measured)], bound_warnings(measured)
    elif errors:
        covered, cautions = what_is_covered(measured), certificate_warnings(measured)
    else:
        covered, cautions = [], unfair_baseline(measured)
    about_table = [f"Each method's results, against {parameter.caption}.", interval_basis(measured)]
    if scenario.fresh_tasks:
        about_table += [*what_is_covered(measured), fresh_basis(measured)]
    return ExplainedFigure(
        chart,
        _takeaway(lines, measure, parameter.name, scenario.delta),
        [*covered, *cautions],
        _rows(measured),
        warnings=cautions if covered else (),
        scope=" ".join(covered),
        table_subject=" ".join(about_table),
    )


def _every_measure(measured: Measured, chart: LineChart) -> dict[str, list[float]]:
    """Return columns with all measures, drawn or not, to add to the chart's CSV.

    That file has a row for each swept value if the lines share their values, and otherwise a row
    for each point of each line. The columns match its rows.
    """
    rows = {(row.method, row.swept): row for row in measured.rows}
    drawn = columns_of(chart)
    values = [int(value) for value in drawn[chart.x.name]]
    if "series" in drawn:
        points = zip(map(str, drawn["series"]), values, strict=True)
        return measure_columns([rows[point] for point in points], (*MEASURES, *FRESH_MEASURES))
    return {
        f"{method}_{name}": column
        for measures in COLUMN_GROUPS
        for method in measured.scenario.methods
        for name, column in measure_columns(
            [rows.get((method, value)) for value in values], measures
        ).items()
    }


def _takeaway(lines: list[Line], measure: str, swept: str, delta: float) -> str:
    """Return a sentence on the best meta-learner, and one on the best baseline.

    The best line is the one that ends lowest. A certificate is rounded up. The first sentence
    says which images a bound covers, and its δ.
    """
    sentences: list[str] = []
    formatted = at_most if measure in _ERRORS else fixed
    scope = f" ({_COVERS[measure]}, δ = {exact(delta)})" if measure in _COVERS else ""
    for meta_learns in (True, False):
        if group := [line for line in lines if (line.id in META_LEARNERS) == meta_learns]:
            best = min(group, key=lambda line: line.y[-1])
            ends = [f"{formatted(best.y[i])} at {swept} = {best.x[i]:,.0f}" for i in (0, -1)]
            if len(best.x) == 1:
                course = f"is {ends[0]}"
            elif np.ptp(best.y) == 0:
                course = f"is {formatted(best.y[0])} throughout"
            else:
                course = f"goes from {ends[0]} to {ends[1]}"
            what = LABELS[measure].lower() + ("" if sentences else scope)
            opening = "With meta-learning" if meta_learns else "Without meta-learning"
            sentences.append(f"{opening}, the {what} of “{best.label}” {course}.")
    return " ".join(sentences)


def _line(measured: Measured, method: str, measure: str) -> Line:
    """Return a method's line of one measure against the swept value, with its 95% band."""
    x, y, margin = np.array(
        [
            (row.swept, row[measure].mean, np.nan_to_num(row[measure].margin))
            for row in measured.rows
            if row.method == method and row.applies
        ],
        dtype=float,
    ).T
    return Line(method, METHODS[method], x, y, style_of(method), band=(y - margin, y + margin))


def _error_line(measured: Measured, certificate: Line, error: str) -> Line:
    """Return the faint line of the measured error that goes with a certificate's line."""
    line = _line(measured, certificate.id, error)
    return replace(line, id=f"{line.id}_{error}", label="", opacity=0.45, band=None)


def _certificate_cells(row: Row) -> dict[str, str]:
    return {kind.label: at_most(row[kind.id].mean) for kind in CERTIFICATES}


def _rows(measured: Measured) -> Rows:
    """Return the table under the figure, with a row for each method and swept value."""
    symbol = measured.scenario.number(measured.scenario.x_sweep.name).symbol
    return [
        {
            "Method": METHODS[row.method],
            symbol: f"{row.swept:,}",
            "Test bound": with_margin(row["test_bound"]),
            "Test error": with_margin(row["test_error"], percent=True),
            "Meta bound": meta_bound_text(row),
        }
        | (_certificate_cells(row) if measured.scenario.fresh_tasks else {})
        for method in measured.scenario.methods
        for row in measured.rows
        if row.method == method
    ]
