"""The cached terms that `evaluate` needs."""

from collections.abc import Iterator

from numpy.typing import ArrayLike

from .bernoulli.cost import JOBS, learned_prior_jobs, oracle_prior_jobs
from .bernoulli.information import Point
from .bounds.catalogue import BOUNDS
from .dragging import drag_values, extreme_values
from .evaluation import bernoulli_points, sweep_values
from .scenario import Scenario
from .workload import Job


def point_jobs(scenario: Scenario, **varied: ArrayLike) -> Iterator[Job]:
    """For `evaluate` with the same arguments."""
    terms = dict.fromkeys(BOUNDS[id].slow_terms for id in scenario.bounds)
    kinds = [JOBS[term] for term in terms if term]
    prior = scenario.prior if None in (scenario.kl_env, scenario.kl_task) else "uniform"
    if not kinds and prior == "uniform":
        return
    for point in dict.fromkeys(bernoulli_points(scenario, **varied)):
        for kind in kinds:
            yield from kind(point)
        if prior == "learned":
            yield from learned_prior_jobs(point, scenario.concentration)
        if prior == "oracle":
            yield from oracle_prior_jobs(point)


def sweep_jobs(scenario: Scenario, frames: bool = False) -> Iterator[Job]:
    """For curves and their ghosts, and for all of the live slider's `frames` or only its ends."""
    along = {scenario.x_sweep.name: sweep_values(scenario, with_current=True)}
    yield from point_jobs(scenario, **along)
    for ghost in scenario.ghosts:
        yield from point_jobs(ghost.replace(bounds=scenario.bounds), **along)
    if scenario.drag in Point._fields:
        for value in (drag_values if frames else extreme_values)(scenario):
            yield from point_jobs(scenario, **{scenario.drag: value} | along)
