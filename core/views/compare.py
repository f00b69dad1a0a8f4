"""The figures of `/`. The first two also serve `/formulas`."""

from ..needs import point_jobs, sweep_jobs
from ..scenario import Scenario
from . import captions
from .curves import curves
from .parts import parts
from .ranking import ranked_rows
from .tasks import tasks
from .view import View


def _bounds_on(scenario: Scenario, gaps: bool) -> str:
    what = "generalization gap (loss minus training loss)" if gaps else "loss on a new task"
    truth = ", and its true value in a Bernoulli environment" if scenario.environment else ""
    return f"Bounds on the {what}{truth}"


CURVES = View(
    draw=curves,
    reading=captions.answer,
    subject=lambda scenario: (
        f"{_bounds_on(scenario, scenario.show == 'gap')}, {captions.against(scenario)}."
    ),
    notes=captions.notes,
    rows=ranked_rows,
    needs=sweep_jobs,
    sweeps=True,
)
PARTS = View(
    draw=parts,
    reading=captions.largest_parts,
    subject=lambda scenario: (
        f"{_bounds_on(scenario, False)}, as training loss, environment level and task level."
    ),
    rows=ranked_rows,
    needs=point_jobs,
)
VIEWS = {
    "curves": CURVES,
    "parts": PARTS,
    "environment": View(
        draw=tasks,
        reading=lambda scenario: "A task is a coin. Its mean μ is its chance of giving a 1.",
        subject=lambda scenario: "The tasks of the Bernoulli environment.",
        stated=("probs", "means"),
    ),
}
