"""The two figures that `/` and `/formulas` share."""

from itertools import chain

from ...analysis.evaluation import point_needs, sweep_needs
from ...analysis.ranking import ranked_rows
from ...scenario import Scenario, problem_of
from ..model.view import View
from ..text import notes
from ..text.notes import in_problem
from ..text.takeaway import answer, answer_needs
from .curves import curves
from .parts import about_splits, parts, parts_notes

RANKED = "Bounds on the loss on a new task, tightest first."


def _bounds_on(scenario: Scenario, gaps: bool) -> str:
    what = "generalization gap (loss minus training loss)" if gaps else "loss on a new task"
    truth = f", and its true value {in_problem(scenario)}" if problem_of(scenario) else ""
    return f"Bounds on the {what}{truth}"


def _parts_subject(scenario: Scenario) -> str:
    """Return the opening of the bars' caption, which says how the true loss is split."""
    what = f"{_bounds_on(scenario, False)}, as training loss, environment level and task level."
    return " ".join([what, *about_splits(scenario)])


CURVES = View(
    name="The curves",
    heading="How do the bounds move?",
    draw=curves,
    takeaway=answer,
    subject=lambda scenario: (
        f"{_bounds_on(scenario, scenario.show == 'gap')}, {notes.against(scenario)}."
    ),
    notes=notes.notes,
    rows=ranked_rows,
    table_subject=lambda scenario: RANKED,
    needs=lambda scenario: chain(sweep_needs(scenario), answer_needs(scenario)),
    sweeps=True,
)
PARTS = View(
    name="The three parts",
    heading="What is each bound made of?",
    draw=parts,
    takeaway=notes.largest_parts,
    subject=_parts_subject,
    notes=parts_notes,
    rows=ranked_rows,
    table_subject=lambda scenario: RANKED,
    needs=point_needs,
)
