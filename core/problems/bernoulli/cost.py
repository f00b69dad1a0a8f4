"""The slow calls behind the coin problem's bounds, each with a rough estimate of its time.

A page lists these calls before it makes them, so that it can warn of a wait and show progress. Each
`*_seconds` function takes the same arguments as the call that it estimates. A "leak" is what a
prediction reveals about a new task's samples, and `point[:3]` is a point without its α. The
constants are tuned, and most are seconds on one core for each entry of an array. They change no
result, and only have to tell one second from ten.
"""

import numpy as np

from ...support.arrays import Floats
from ...support.workload import Computation
from .counts import count_law, total_entropy
from .environment import Environment
from .information import Point, ladder_levels, selection_leak, task_laws, task_leaks
from .leak import find_overlaps
from .mixed_pairs import mixed_pairs
from .priors import learned_kl_task
from .selection_entropy import Supersamples, grid_for, minimum_draws, selection_entropy


def leak_needs(point: Point) -> list[Computation]:
    """Return the slow call behind the task level of the MI and ITMI bounds."""
    return [Computation(task_leaks, _task_leaks_seconds, (point,))]


def selection_needs(point: Point) -> list[Computation]:
    """Return the slow calls behind the two levels of the CMI bound."""
    return [
        Computation(selection_leak, _selection_leak_seconds, (point,)),
        Computation(selection_entropy, _selection_entropy_seconds, point[:3]),
    ]


def ladder_needs(point: Point, centred: bool) -> list[Computation]:
    """Return the slow calls behind `itmi_centred` if `centred`, and otherwise `itmi_cgf`."""
    return [*leak_needs(point), Computation(ladder_levels, _ladder_seconds, (point, centred))]


def oracle_prior_needs(point: Point) -> list[Computation]:
    """Return the slow call behind the KL values of the prior that knows the environment."""
    return [Computation(total_entropy, _total_entropy_seconds, point[:3])]


def learned_prior_needs(point: Point, concentration: float) -> list[Computation]:
    """Return the slow call behind the learned prior's KL value. At α = 0 there is none."""
    call = Computation(learned_kl_task, _learned_prior_seconds, (*point[:3], concentration))
    return [call] if point.alpha > 0 else []


def _task_leaks_seconds(point: Point) -> float:
    return _leak_seconds(point, *task_laws(point.environment, point.m))


def _selection_leak_seconds(point: Point) -> float:
    return _leak_seconds(point, *mixed_pairs(point.environment, point.m).few_coins)


def _leak_seconds(point: Point, laws: Floats, tolerances: Floats) -> float:
    """Estimate the time to find the leaks of these distributions of a new task's count of ones.

    Most of it goes to the counts whose predictions overlap, by whichever method `leak` will choose.
    """
    count = count_law(point.environment, point.m)
    seconds = 1e-3 + 2e-8 * laws.size + 1e-6 * point.m
    overlaps = find_overlaps(laws, tolerances, count, point.n, point.alpha)
    if overlaps is not None:
        seconds += overlaps.grid_seconds if overlaps.fits_the_grid else overlaps.strand_seconds
    return seconds


def _selection_entropy_seconds(environment: Environment, n: int, m: int) -> float:
    """Estimate the time for CMI's environment level, which is a mean over random supersamples.

    A few supersamples are drawn, to guess how many the real call will need and how large their
    Fourier transforms are. `selection_entropy` explains slots, live slots and mixed pairs.
    """
    source = Supersamples.of(environment, m)
    if source.live_slot_chance == 0:
        return 0.0
    slots = source.draw(n, 0, 2 + 100 // n)
    live = slots.any(axis=0)
    count, grid = max(n * source.live_slot_chance, 1), grid_for(source, n, slots)
    # `sharp` is the share of slots with few mixed pairs. They make the entropy vary, and so call
    # for more draws.
    sharp = np.mean(np.maximum(slots[1], slots[2])[live] < 4) if live.any() else 1.0
    draws = minimum_draws(count) * (5 if sharp > 0.3 and grid.step == 1 else 1.5)
    draws += (12_000 if sharp > 0.3 or source.live_slot_chance < 0.5 else 500) / count**1.2
    # Such slots often repeat, and each distinct one is transformed only once.
    distinct = draws * min(count, 5 + count * (1 - sharp) * (1 if sharp < 0.3 else 0.05))
    spectra = grid.harmonics.size * (4e-9 * distinct + 5e-8 * min(distinct * (1 - sharp), m))
    return float(2e-3 + spectra + draws * (2e-7 * count + 1.2e-8 * grid.size))


def _learned_prior_seconds(environment: Environment, n: int, m: int, _: float) -> float:
    return 2e-5 * m + 5e-8 * count_law(environment, m).grid(n).size


def _ladder_seconds(point: Point, _: bool) -> float:
    return (
        8e-4 * len(point.environment.means)
        + 3e-5 * point.m
        + 2 * _total_entropy_seconds(*point[:3])
    )


def _total_entropy_seconds(environment: Environment, n: int, m: int) -> float:
    """Estimate the time for the entropy of the number of ones in a training set."""
    return 2e-4 + 1e-6 * m + 5e-8 * count_law(environment, m).grid(n).size


def simulation_seconds(point: Point, prior: str, _: float, draws: int, seed: int) -> float:
    """Estimate the time that `simulation.simulate` takes to draw this many training sets."""
    return draws * (1e-7 * point.m + 4e-7 * min(point.n, point.m) * (prior == "learned"))
