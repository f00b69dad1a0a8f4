"""How often each bound fails, over training sets drawn from the environment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from .arrays import Floats
from .bernoulli.information import Point
from .bernoulli.simulation import Draws, simulate
from .bounds.catalogue import BOUNDS
from .evaluation import bernoulli_points, evaluate
from .memo import memo
from .needs import point_jobs
from .parameters import LARGEST
from .scenario import Scenario
from .workload import Job

CONFIDENCE = 0.95
# A tie that rounding breaks is no violation.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Rate:
    failures: int
    draws: int

    @property
    def share(self) -> float:
        return self.failures / self.draws

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, which is exact."""
        tail, k, n = (1 - CONFIDENCE) / 2, self.failures, self.draws
        low = special.betaincinv(k, n - k + 1, tail) if k else 0.0
        return float(low), float(special.betaincinv(k + 1, n - k, 1 - tail) if k < n else 1.0)


@dataclass(frozen=True)
class Coverage:
    draws: Draws
    bounds: Mapping[str, Floats]  # those that apply

    def rate(self, claimed: Floats) -> Rate:
        return Rate(int(np.sum(self.draws.true_loss > claimed + ROUNDING)), claimed.size)


@memo(size=16)
def coverage(scenario: Scenario) -> Coverage:
    draws = simulate(*_simulated(scenario))
    expected = evaluate(scenario)
    shared: dict[str, Any] = {
        name: np.broadcast_to(value, scenario.draws)
        for name, value in vars(expected.inputs).items()
        if name != "information"
    }
    own = replace(
        expected.inputs,
        **shared | {name: getattr(draws, name) for name in ("train_loss", "kl_env", "kl_task")},
    )
    bounds = {}
    for id, parts in expected.bounds.items():
        if BOUNDS[id].needs_environment:  # one bound on the gap serves every draw
            bounds[id] = draws.train_loss + parts.gap
        elif BOUNDS[id].tuned:  # constants tuned on the draw itself would be hindsight
            best = {c: np.minimum(parts.steps[f"best_{c}"], LARGEST) for c in ("c1", "c2")}
            bounds[id] = BOUNDS["catoni"].function(replace(own, c1=best["c1"], c2=best["c2"])).total
        else:
            bounds[id] = BOUNDS[id].function(own).total
    return Coverage(
        draws, {id: values for id, values in bounds.items() if not np.isnan(values).all()}
    )


def coverage_jobs(scenario: Scenario) -> Iterator[Job]:
    yield from point_jobs(scenario)
    yield Job(simulate, _simulation_seconds, _simulated(scenario))


def _simulated(scenario: Scenario) -> tuple[Point, str, float, int, int]:
    [point] = bernoulli_points(scenario)
    return point, scenario.prior, scenario.concentration, scenario.draws, scenario.seed


def _simulation_seconds(point: Point, prior: str, _: float, draws: int, seed: int) -> float:
    return draws * (1e-7 * point.m + 4e-7 * min(point.n, point.m) * (prior == "learned"))
