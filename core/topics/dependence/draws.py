"""Training sets of tasks in blocks, each with its own bounds and its own true loss."""

from dataclasses import replace

import numpy as np

from ...bounds.catalogue import BOUNDS
from ...bounds.pac_bayes import CHROMATIC, KL
from ...figures.axes import fitted_axis
from ...figures.description import Line, LineChart, Shading
from ...figures.style import TRUTH
from ...problems.bernoulli.environment import Environment, simulate_blocks
from ...problems.bernoulli.parameters import environment_of
from ...scenario import Scenario
from ...support.arrays import Floats
from ...support.wording import exact
from ...support.workload import Computation
from ..model.view import Rows, View
from .costs import costs
from .curves import LABELS, legend

DRAWS = 100
_SECONDS_PER_TASK = 1e-7  # in one training set


def _seconds(environment: Environment, n: int, *others: float) -> float:
    return _SECONDS_PER_TASK * n * DRAWS


def _simulation(scenario: Scenario) -> Computation:
    sizes = (scenario.n, scenario.m, scenario.alpha, scenario.block)
    arguments = (environment_of(scenario), *sizes, DRAWS, scenario.seed)
    return Computation(simulate_blocks, _seconds, arguments)


def draw_needs(scenario: Scenario) -> list[Computation]:
    return [_simulation(scenario)]


def drawn(scenario: Scenario) -> tuple[Floats, dict[str, Floats]]:
    """The true losses in rising order, and each bound on the same draws."""
    train_loss, true_loss = _simulation(scenario).run()
    order = np.argsort(true_loss, kind="stable")
    found = costs(scenario.replace(graph="blocks"))
    found = replace(found, inputs=replace(found.inputs, train_loss=train_loss[order]))
    return true_loss[order], {id: parts.total for id, parts in found.bounds.items()}


def failures(scenario: Scenario) -> dict[str, int]:
    truth, bounds = drawn(scenario)
    return {id: int(np.sum(values < truth)) for id, values in bounds.items()}


def _draw(scenario: Scenario) -> LineChart:
    (truth, bounds), x = drawn(scenario), np.arange(1.0, DRAWS + 1)
    lines = [Line("true_loss", "True loss", x, truth, replace(TRUTH, weight=0.7), joined=False)]
    for id in scenario.bounds:
        style = replace(BOUNDS[id].style, weight=0.2)
        lines.append(Line(id, LABELS[id], x, bounds[id], style, joined=False))
    heights = np.concatenate([line.y for line in lines])
    label = "Training sets, by rising true loss"
    across = fitted_axis(label, np.array([0, DRAWS + 1]), "linear", False, scenario.xrange, False)
    up = fitted_axis("Loss on a new task", heights, "linear", False, scenario.yrange, True)
    return LineChart(
        summary=f"The true loss and the bounds on {DRAWS} training sets of tasks in blocks",
        x=replace(across, name="draw"),
        y=replace(up, name="loss"),
        lines=tuple(lines),
        legend=legend(scenario, LABELS),
        shading=Shading("vacuous", np.array(across.range), np.ones(2)),
    )


def _takeaway(scenario: Scenario) -> str:
    failed = failures(scenario)
    vacuous = ", but is always vacuous" if drawn(scenario)[1][CHROMATIC.id].min() >= 1 else ""
    return (
        f"With blocks of {min(scenario.block, scenario.n):,}, the kl bound is below the true loss "
        f"on {failed[KL.id] or 'none'} of {DRAWS} training sets. The chromatic bound is below it "
        f"on {failed[CHROMATIC.id] or 'none'}{vacuous}. δ is {exact(scenario.delta)}."
    )


def _rows(scenario: Scenario) -> Rows:
    bounds = drawn(scenario)[1]
    return [
        {
            "Bound": LABELS[id],
            f"Fails, of {DRAWS}": str(count),
            f"Vacuous, of {DRAWS}": str(np.sum(bounds[id] >= 1)),
        }
        for id, count in failures(scenario).items()
    ]


VIEW = View(
    name="Draw by draw",
    draw=_draw,
    takeaway=_takeaway,
    subject=lambda scenario: (
        f"{DRAWS} training sets whose tasks come in blocks that share one draw of a Bernoulli "
        "environment. Guan & Lu's chromatic bound (Theorem 3.8) holds with probability 1 − δ. "
        "Their kl bound (Theorem 3.1) needs independent tasks. The priors are uniform."
    ),
    notes=lambda scenario, figure: (
        []
        if scenario.graph == "blocks"
        else ["Only blocks fix the tasks' joint law, so this figure always draws blocks."]
    ),
    rows=_rows,
    needs=draw_needs,
    caption_names=("block", "n", "m", "delta", "alpha", "probs", "means", "seed"),
    guaranteed=False,
)
