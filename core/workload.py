"""Slow work that is not in the caches yet: how long it will take, and a way to do it in steps."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .memo import Memo

_SAMPLED_JOBS = 4


@dataclass(frozen=True)
class Job:
    """One call of a cached term."""

    term: Memo[..., Any]
    estimate: Callable[..., float]
    arguments: tuple[Hashable, ...]

    @property
    def is_done(self) -> bool:
        return self.term.holds(*self.arguments)

    def seconds(self) -> float:
        return self.estimate(*self.arguments)

    def run(self) -> None:
        self.term(*self.arguments)


@dataclass(frozen=True)
class Workload:
    jobs: tuple[Job, ...]

    @classmethod
    def of(cls, jobs: Iterable[Job]) -> "Workload":
        return cls(tuple(job for job in dict.fromkeys(jobs) if not job.is_done))

    def seconds(self) -> float:
        """Estimated from a few jobs of each kind."""
        kinds = dict.fromkeys(job.term for job in self.jobs)
        return sum(_seconds([job for job in self.jobs if job.term is kind]) for kind in kinds)

    def steps(self) -> Iterator[float]:
        """Fill the caches job by job, giving the share done after each."""
        for done, job in enumerate(self.jobs, 1):
            job.run()
            yield done / len(self.jobs)


def _seconds(jobs: list[Job]) -> float:
    # The golden ratio does not fall in step with a sweep that repeats.
    shares = 0.618034 * np.arange(1, _SAMPLED_JOBS + 1) % 1
    places = np.unique(np.append(shares * len(jobs), len(jobs) - 1).astype(int))
    sampled = [jobs[place].seconds() for place in places]
    return float(np.interp(np.arange(len(jobs)), places, sampled).sum())
