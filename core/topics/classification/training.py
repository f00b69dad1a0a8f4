"""An objective and its three parts, step by step."""

import numpy as np

from ...figures.axes import roomy_range
from ...figures.description import Axis, Line, LineChart
from ...figures.style import INK, MUTED, Style
from ...support.arrays import Floats
from ...support.wording import number
from ..model.view import ExplainedFigure
from .parameters import METHODS, OBJECTIVE_LABELS
from .results import Measured

_LINES = (
    ("objective", "Objective", Style(INK, weight=1.6)),
    ("train_loss", "Training loss", Style(MUTED, (1, 1.4))),
    ("environment", "Environment level", Style("#24548F", (4.5, 2))),
    ("task", "Task level", Style("#C26F00")),
)


def training(measured: Measured, method: str, above_floor: bool) -> ExplainedFigure:
    scenario, shown = measured.scenario, measured.trainings[method]
    curve, steps = shown.curve, np.array(shown.curve.steps, dtype=float)
    name = METHODS[method]
    if scenario.sweep:
        name += f" at {scenario.sweep.name} = {shown.swept:,}"
    if scenario.seeds > 1:
        name += f", seed {shown.seed}"
    x = Axis("Step of meta-training", (0, max(scenario.steps, 1)), name="step")
    if method not in OBJECTIVE_LABELS:
        return _query_loss(name, x, steps, np.array(curve.rows)[:, 0])
    parts = np.array(curve.rows) - (curve.floor if above_floor else 0)
    columns = np.vstack([parts.sum(axis=1), parts.T])
    floor = number(curve.floor.sum(), 6)
    # The task level starts next to its floor, which would stretch a log axis over many decades.
    framed = np.maximum(columns, columns[0].min() / 1000)
    chart = LineChart(
        note=f"Objective: {name}. " + (f"Its floor of {floor} is left out." if above_floor else ""),
        summary=f"The objective of {name} and its three parts, against the step",
        x=x,
        y=Axis(
            "Value above the floor" if above_floor else "Value",
            roomy_range(framed.ravel(), log=True),
            log=True,
            name="above_floor" if above_floor else "value",
        ),
        lines=tuple(
            Line(id, label, steps, values, style)
            for (id, label, style), values in zip(_LINES, columns, strict=True)
        ),
    )
    start, end = (number(columns[0, place], 3 if above_floor else 6) for place in (0, -1))
    loss = "summed over all samples" if method == "vb" else "in nats a sample"
    return ExplainedFigure(
        chart,
        f"In {curve.steps[-1]:,} steps the objective went from {start} to {end}"
        f"{' above its floor' if above_floor else ''}. Its training loss is cross-entropy on "
        f"batches, {loss}, so it is no certificate.",
        notes=[
            f"The floor, {floor}, is the objective at no loss, no task-level KL and prior "
            "parameters θ = 0. It is the price of a narrow hyper-posterior, and no step changes it."
        ],
    )


def _query_loss(name: str, x: Axis, steps: Floats, losses: Floats) -> ExplainedFigure:
    """MAML's objective is no bound, and has no parts."""
    id, label, style = _LINES[0]
    chart = LineChart(
        note=f"Objective: {name}.",
        summary=f"The objective of {name}, against the step",
        x=x,
        y=Axis("Cross-entropy (nats a sample)", (0, 1.05 * losses.max() or 1), name="value"),
        lines=(Line(id, label, steps, losses, style),),
    )
    return ExplainedFigure(
        chart,
        f"In {steps[-1]:,.0f} steps the objective went from {number(losses[0], 3)} to "
        f"{number(losses[-1], 3)}. It is the cross-entropy on a third of each batch, after the "
        "inner steps on the rest, so it is no certificate.",
    )
