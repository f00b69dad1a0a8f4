"""A run's explained figures, and the curves that grow as it trains."""

from functools import partial

import numpy as np

from ...figures.description import Axis, Line, LineChart
from ...learning.progress import Progress
from ...learning.regression.experiment import Curves
from ...scenario import Scenario
from ...support.wording import listed, number
from ..model.view import ExplainedFigure, ExplainedFigures
from .functions import predictions, priors
from .look import STYLES, axis_around
from .parameters import METHODS
from .scores import scores

PREDICTIONS = "Predictions"


def explained_figures(report: Progress, scenario: Scenario) -> ExplainedFigures:
    found = {"Training": partial(curves, report.curves)} if report.curves.curves else {}
    if result := report.result:
        if set(result.scores) - {"maml"}:  # which has no prior
            found["Prior"] = partial(priors, result)
        found[PREDICTIONS] = partial(predictions, result, scenario.shown_task)
        found["RMSE"] = partial(scores, result)
    return found


def curves(measured: Curves) -> ExplainedFigure:
    newest = measured.curves[-1].seed
    lines = [
        Line(
            f"{curve.method}_seed_{curve.seed}",
            METHODS[curve.method] if curve.seed == newest else "",
            np.array(curve.steps, float),
            np.array(curve.losses),
            STYLES[curve.method],
            1.0 if curve.seed == newest else 0.25,
        )
        for curve in measured.curves
    ]
    earlier = " Faint lines are earlier seeds." * (measured.curves[0].seed != newest)
    chart = LineChart(
        summary="The meta-training loss against the step.",
        note=f"Each point is the median of the steps since the last.{earlier}",
        x=Axis("Step of meta-training", (0, measured.steps), name="step"),
        y=axis_around("Loss per sample (nats)", "loss", (line.y for line in lines)),
        lines=tuple(lines),
    )
    changes = [
        f"from {number(line.y[0], 3)} to {number(line.y[-1], 3)} with {line.label}"
        for line in lines
        if line.label
    ]
    methods, meanings = {curve.method for curve in measured.curves}, []
    if methods - {"maml"}:
        meanings.append(
            "It is the training tasks' negative log marginal likelihood: lower means that the "
            "priors explain them better."
        )
    if "maml" in methods:
        meanings.append(
            "MAML's is the negative log-likelihood after its inner steps, at a noise level fixed "
            "at 1, so it cannot fall below 0.92."
        )
    return ExplainedFigure(chart, " ".join([f"The loss went {listed(changes)}.", *meanings]))
