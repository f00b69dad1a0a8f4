"""The hyper-posteriors over the prior's centre, and the tasks' posteriors over the prediction.

SVGD's particles as they settle on the exact Gibbs hyper-posterior.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...figures.axes import roomy_range
from ...figures.description import Axis, KeyEntry, Line, LineChart, Rule, Slider
from ...figures.style import MUTED, TRAINING, TRUTH, Style
from ...problems.bernoulli.gibbs import GRID, STEP, GibbsModel
from ...scenario import Scenario
from ...support.arrays import Floats
from ...support.wording import number
from .setting import (
    GIBBS,
    PRIOR,
    YOURS,
    Candidate,
    candidates,
    crowding,
    is_perturbed,
    model_of,
    particle_paths,
    yours,
)

CENTRE = "u: the centre of a new task's prior"
MOST_POSTERIORS = 40
_PLAYED_TASKS = 40


def density_axis(scenario: Scenario, heights: Iterable[Floats]) -> Axis:
    whole = roomy_range(np.concatenate(list(heights)), log=False)
    return Axis("Density (mass ÷ 0.01)", scenario.yrange or whole, name="density")


def slider_values(scenario: Scenario, name: str) -> tuple[float, ...]:
    return tuple(sorted({*scenario.number(name).stops, scenario[name]}))


def hyper_posteriors(scenario: Scenario) -> LineChart:
    model = model_of(scenario)

    def label(one: Candidate, unmoved: bool) -> str:
        if unmoved and one.id == "yours":
            return "Yours = Gibbs"
        # The longest name goes without, to leave the plot room on a phone. The table has its bound.
        return one.label + f" (bound {one.outcome.bound:#.4g})" * (one.id != "hyper_prior")

    def lines(shift: float) -> tuple[Line, ...]:
        found = candidates(scenario.replace(shift=shift), model)
        unmoved = (shift, scenario.sharpness) == (0, 1)
        # Gibbs goes on top, or yours would muddy it where the two are the same.
        return tuple(
            Line(id, label(one, unmoved), GRID, one.masses / STEP, one.style)
            for id, one in reversed(found.items())
        )

    drawn = lines(scenario.shift)
    # A shift that cuts off a tail raises the peak, so leave room for that.
    y_axis = density_axis(scenario, (1.15 * line.y for line in drawn))
    chart = LineChart(
        note="Each bound is that of Corollary 3.3, which is not PACOH's own bound.",
        summary="The hyper-prior, and the Gibbs, PACOH and your own hyper-posteriors",
        x=Axis(CENTRE, scenario.xrange or (0.0, 1.0), name="u"),
        y=y_axis,
        lines=drawn,
    )
    shifts = slider_values(scenario, "shift")

    def frames() -> Iterator[LineChart]:
        return (replace(chart, lines=lines(shift)) for shift in shifts)

    return replace(chart, slider=Slider("shift", "Your shift", scenario.shift, shifts, frames))


def shown_task(scenario: Scenario, model: GibbsModel) -> int:
    return min(scenario.shown_task, model.n)


def task_posteriors(scenario: Scenario) -> LineChart:
    model = model_of(scenario)
    masses, current = yours(scenario, model), shown_task(scenario, model)
    distinct = np.unique(model.counts)
    places = np.unique(np.linspace(0, distinct.size - 1, MOST_POSTERIORS).round().astype(int))
    tasks = tuple(sorted({*range(1, min(model.n, _PLAYED_TASKS) + 1), current}))
    faint = distinct[places].tolist()
    densities = {
        count: model.task_posterior(masses, count) / STEP
        for count in {*faint, *(model.counts[task - 1] for task in tasks)}
    }
    prior = Line("prior", "Prior", GRID, model.mean_prior(masses) / STEP, PRIOR)
    start = LineChart(
        note="Faint lines: the posteriors of "
        + (
            "all the training tasks."
            if len(faint) == distinct.size
            else f"{len(faint)} of the {distinct.size} different counts among the training tasks."
        ),
        summary="Each training task's Gibbs posterior, and the prior that they start from",
        x=Axis("h: the predicted chance of a 1", scenario.xrange or (0.0, 1.0), name="h"),
        y=density_axis(scenario, [prior.y, *densities.values()]),
        lines=(),
        faint=tuple(
            Line(f"count_{count}", f"{count} ones", GRID, densities[count], TRAINING, 0.3)
            for count in faint
        ),
    )

    def with_task(task: int) -> LineChart:
        count, style = model.counts[task - 1], YOURS if is_perturbed(scenario) else GIBBS
        line = Line("posterior", f"Task {task}'s posterior", GRID, densities[count], style)
        rule = Rule(f"sample mean {number(count / model.m, 3)}", count / model.m)
        return replace(start, lines=(prior, line), rule=rule)

    slider = Slider("shown_task", "Task", current, tasks, lambda: map(with_task, tasks))
    return replace(with_task(current), slider=slider if model.n > 1 else None)


_CROWDING, _PLACE = Style(YOURS.colour, weight=1.4), Style(MUTED, weight=0.4)


def centres_at(scenario: Scenario) -> Floats:
    """The particles' positions: one sorted row for each step."""
    return np.sort(particle_paths(model_of(scenario), scenario.particles, scenario.learning_rate))


def settling(scenario: Scenario) -> LineChart:
    exact = model_of(scenario).hyper_posterior() / STEP
    y_axis, paths = density_axis(scenario, [1.3 * exact]), centres_at(scenario)
    floor = np.full(scenario.particles, 0.025 * density_axis(scenario, [exact]).range[1])
    start = LineChart(
        summary="SVGD's particles beside the exact Gibbs hyper-posterior",
        x=Axis(CENTRE, scenario.xrange or (-STEP, 1 + STEP), name="u"),
        y=y_axis,
        lines=(),
        key=(
            KeyEntry("Particles", _PLACE.colour, "●"),
            KeyEntry("The density that their spacing implies", _CROWDING.colour, "●"),
        ),
    )

    def at(step: float) -> LineChart:
        centres = paths[int(step)]
        heights = crowding(centres)
        lines = (
            Line("exact", "Exact", GRID, exact, TRUTH),
            Line("particles", "", centres, floor, _PLACE, joined=False),
            Line("crowding", "", centres, heights, _CROWDING, joined=False),
        )
        data = {
            "series": ["exact"] * GRID.size + ["particle"] * centres.size,
            "u": np.r_[GRID, centres],
            "density": np.r_[exact, heights],
        }
        return replace(start, lines=lines, data=data)

    steps = slider_values(scenario, "steps")
    slider = Slider("steps", "Step", scenario.steps, steps, lambda: map(at, steps))
    return replace(at(scenario.steps), slider=slider)
