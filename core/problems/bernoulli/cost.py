"""The slow calls behind each term, and rough times for them, so that a page can warn of a wait.

The constants are tuned: most are seconds on one core per entry of an array. They change no result,
and only have to tell one second from ten.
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
    """For MI and ITMI."""
    return [Computation(task_leaks, _task_leaks_seconds, (point,))]


def selection_needs(point: Point) -> list[Computation]:
    """For CMI."""
    return [
        Computation(selection_leak, _selection_leak_seconds, (point,)),
        Computation(selection_entropy, _selection_entropy_seconds, point[:3]),
    ]


def ladder_needs(point: Point, centred: bool) -> list[Computation]:
    return [*leak_needs(point), Computation(ladder_levels, _ladder_seconds, (point, centred))]


def oracle_prior_needs(point: Point) -> list[Computation]:
    return [Computation(total_entropy, _total_entropy_seconds, point[:3])]


def learned_prior_needs(point: Point, concentration: float) -> list[Computation]:
    call = Computation(learned_kl_task, _learned_prior_seconds, (*point[:3], concentration))
    return [call] if point.alpha > 0 else []


def _task_leaks_seconds(point: Point) -> float:
    return _leak_seconds(point, *task_laws(point.environment, point.m))


def _selection_leak_seconds(point: Point) -> float:
    return _leak_seconds(point, *mixed_pairs(point.environment, point.m).few_coins)


def _leak_seconds(point: Point, laws: Floats, tolerances: Floats) -> float:
    count = count_law(point.environment, point.m)
    seconds = 1e-3 + 2e-8 * laws.size + 1e-6 * point.m
    overlaps = find_overlaps(laws, tolerances, count, point.n, point.alpha)
    if overlaps is not None:
        seconds += overlaps.grid_seconds if overlaps.fits_the_grid else overlaps.strand_seconds
    return seconds


def _selection_entropy_seconds(environment: Environment, n: int, m: int) -> float:
    source = Supersamples.of(environment, m)
    if source.live_slot_chance == 0:
        return 0.0
    slots = source.draw(n, 0, 2 + 100 // n)
    live = slots.any(axis=0)
    count, grid = max(n * source.live_slot_chance, 1), grid_for(source, n, slots)
    # The share of slots with few mixed pairs. They make the entropy vary, and so need more draws.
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
    return 2e-4 + 1e-6 * m + 5e-8 * count_law(environment, m).grid(n).size


def simulation_seconds(point: Point, prior: str, _: float, draws: int, seed: int) -> float:
    return draws * (1e-7 * point.m + 4e-7 * min(point.n, point.m) * (prior == "learned"))
