"""The slow work that some views still need: how long it will take, and a way to do it in steps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .bernoulli.cost import Job, leak_jobs, learned_prior_jobs, selection_jobs
from .bernoulli.information import Point
from .bounds.catalogue import BOUNDS
from .dragging import drag_values, extreme_values
from .evaluation import bernoulli_points, sweep_values
from .scenario import Scenario

_SAMPLED_JOBS = 4


@dataclass(frozen=True)
class Workload:
    jobs: tuple[Job, ...]

    @classmethod
    def of(cls, scenarios: Iterable[Scenario], frames: bool = False) -> "Workload":
        """What the scenarios' curves, and their live sliders' `frames`, still need."""
        batches = (batch for scenario in scenarios for batch in _batches(scenario, frames))
        jobs = dict.fromkeys(job for batch in batches for job in _jobs(*batch))
        return cls(tuple(job for job in jobs if not job.is_done))

    def seconds(self) -> float:
        """Estimated from a few jobs of each kind."""
        kinds = dict.fromkeys(job.term for job in self.jobs)
        return sum(_seconds([job for job in self.jobs if job.term is kind]) for kind in kinds)

    def steps(self) -> Iterator[float]:
        """Fill the caches job by job, giving the share done after each."""
        for done, job in enumerate(self.jobs, 1):
            job.run()
            yield done / len(self.jobs)


def _batches(scenario: Scenario, frames: bool) -> Iterator[tuple[Scenario, dict[str, ArrayLike]]]:
    along: dict[str, ArrayLike] = {scenario.x_sweep.name: sweep_values(scenario, with_current=True)}
    yield scenario, along
    for ghost in scenario.ghosts:
        yield ghost.replace(bounds=scenario.bounds), along
    if scenario.drag in Point._fields:
        for value in (drag_values if frames else extreme_values)(scenario):
            yield scenario, {scenario.drag: value} | along


def _jobs(scenario: Scenario, varied: dict[str, ArrayLike]) -> Iterator[Job]:
    bounds = [BOUNDS[id] for id in scenario.bounds if BOUNDS[id].needs_environment]
    kinds = dict.fromkeys(selection_jobs if bound.sampled else leak_jobs for bound in bounds)
    learned = scenario.prior == "learned" and None in (scenario.kl_env, scenario.kl_task)
    for point in dict.fromkeys(bernoulli_points(scenario, **varied)):
        for kind in kinds:
            yield from kind(point)
        if learned:
            yield from learned_prior_jobs(point, scenario.concentration)


def _seconds(jobs: list[Job]) -> float:
    # The golden ratio does not fall in step with a sweep that repeats.
    shares = 0.618034 * np.arange(1, _SAMPLED_JOBS + 1) % 1
    places = np.unique(np.append(shares * len(jobs), len(jobs) - 1).astype(int))
    sampled = [jobs[place].seconds() for place in places]
    return float(np.interp(np.arange(len(jobs)), places, sampled).sum())
