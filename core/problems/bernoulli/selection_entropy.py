"""The environment-level term of the CMI (conditional mutual information) bound, for coins.

A "supersample" has n "slots" of two tasks, and each task has m pairs of samples. Fair coin flips
select one task of each slot and one sample of each pair for training. The term is E H(T_n |
supersample), where T_n is the number of ones that are selected. It is estimated by drawing
supersamples from a fixed seed, and computing each one's entropy by Fourier transforms. A pair is
"sure" if it is (1, 1) and "mixed" if it holds a 0 and a 1, so a task's count of ones is sure +
Binomial(mixed, ½). A task, slot or draw is "live" if it holds a 1 anywhere.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ...support.arrays import Complexes, Floats, Integers
from ...support.memo import memo
from .counts import Grid, count_law
from .environment import Environment
from .laws import phases

# Slots are drawn and cached in blocks of this size. Like the seed, it decides the sampled values.
_SEED = 2021
_BLOCK = 2048
# Sampling aims at this relative standard error in the term's square root, which the bound uses.
_RELATIVE_SE = 0.003

# Stratified sampling is tried if the remaining draws need more than this many operations.
_QUICK_POINTS = 2**22
# A slot is "blurred" if one of its tasks has many mixed pairs. These meanings of "many" are tried.
_THRESHOLDS = np.array([1, 2, 4, 12, 40])
# A stratum must expect at least this many draws, so that its variance can be estimated.
_DRAWS_A_STRATUM = 8

# The grid is coarser than in `counts.py`, since each entropy need only be right to about 1e-5. It
# drops frequencies whose mean squared amplitude is below 1e-12, and tails of T_n below e⁻¹⁸.
_NEGLIGIBLE_POWER = 1e-12
_TAIL_NATS = 18.0
_FINENESS = 0.6
# These three limit the sizes of arrays, and are tuned for speed and memory.
_BATCH_POINTS = 2**15
_MOST_ENTRIES = 2**21
_TABLE_HARMONICS = 512

# Three numbers, along the first axis, say all that the entropy needs to know about a slot. They are
# its "offset" (the second task's sure pairs minus the first's), the first task's mixed pairs, and
# the second task's mixed pairs.
Slots = NDArray[np.int16]


@dataclass(frozen=True)
class Estimate:
    """A value that was estimated by sampling, with its standard error."""

    value: float
    standard_error: float


@memo(size=16_384)
def selection_entropy(environment: Environment, n: int, m: int) -> Estimate:
    """Return an estimate of E H(T_n | supersample), in nats, for n tasks with m samples each.

    Supersamples are drawn in batches until the standard error is small enough. If that would be
    slow, the mean is stratified, which needs fewer draws.
    """
    source = Supersamples.of(environment, m)
    live_chance = source.live_draw_chance(n)
    if live_chance == 0:
        return Estimate(0.0, 0.0)
    fewest_draws = missing = minimum_draws(n * source.live_slot_chance)
    largest_batch = min(
        4096, max(fewest_draws, int(_MOST_ENTRIES / max(n * source.live_slot_chance, 1)))
    )
    entropies, batches = np.empty(0), []
    while missing:
        slots = source.draw(n, entropies.size, min(missing, largest_batch))
        grid = grid_for(source, n, slots)
        entropies = np.append(entropies, conditional_entropies(slots, grid))
        batches.append(slots)
        mean, error = entropies.mean(), entropies.std(ddof=1) / math.sqrt(entropies.size)
        missing = _missing_draws(entropies, fewest_draws, mean, error)
        if missing * (grid.size + slots.shape[2] * grid.harmonics.size / 8) > _QUICK_POINTS:
            blurred = np.concatenate([blurred_slots(batch) for batch in batches])
            stratified = stratified_mean(source, n, entropies, blurred)
            mean, error = stratified if stratified[1] < error else (mean, error)
            # More draws allow finer strata, so the error falls faster than it seems to.
            missing = min(_missing_draws(entropies, fewest_draws, mean, error), entropies.size)
    return Estimate(live_chance * float(mean), live_chance * float(error))


def minimum_draws(live_slots: float) -> int:
    """Return the fewest draws to make, if a draw has this many live slots on average.

    A draw of many slots varies less. So the result is enough for 30,000 slots in all, but it is
    kept between 25 and 100.
    """
    return round(min(max(30_000 / max(live_slots, 1), 25), 100))


def _missing_draws(entropies: Floats, least: int, mean: float, error: float) -> int:
    """Return how many more draws the standard error needs, with a tenth to spare.

    The error is not trusted until `least` draws have an entropy above 0.
    """
    if np.count_nonzero(entropies > 1e-6) < least:
        return least
    for_error = entropies.size * (error / (2 * mean * _RELATIVE_SE)) ** 2
    # A rare kind of draw that has not come up yet is missing from the error, and matters most to
    # a small mean. So a small mean gets more draws. The 1000 is tuned.
    needed = max(for_error, 1000 / mean**2)
    return 0 if entropies.size >= needed else math.ceil(1.1 * needed) - entropies.size


@dataclass(frozen=True)
class Supersamples:
    """A seeded source of random supersamples whose tasks have m pairs each.

    A slot whose samples are all 0 adds no entropy. If the only coins that give ones are rare,
    nearly every slot is like that, and plain sampling would estimate 0. So only live slots are
    drawn, and every draw has at least one. The caller multiplies its mean by `live_draw_chance`.
    """

    environment: Environment
    m: int

    @classmethod
    def of(cls, environment: Environment, m: int) -> "Supersamples":
        """Return a source that gives the same entropies, and is as cheap as possible to sample."""
        if set(environment.means) <= {0.0, 1.0}:
            # Every count is 0 or m, so one sample says as much as m samples do.
            m = 1
        p, mu = environment.p, environment.mu
        # If tasks of all ones are commoner than tasks of all zeros, swapping 0 and 1 leaves fewer
        # live slots to draw.
        if p @ mu ** (2 * m) > p @ (1 - mu) ** (2 * m):
            environment = Environment.of(environment.probs, [1 - x for x in environment.means])
        return cls(environment, m)

    @property
    def live_task_weights(self) -> Floats:
        """Return, for each coin, the chance that a task is that coin and holds a 1."""
        return self.environment.p * _chance_of_any(self.environment.mu, 2 * self.m)

    @property
    def live_slot_chance(self) -> float:
        """Return the chance that either task of a slot holds a 1."""
        return float(_chance_of_any(float(self.live_task_weights.sum()), 2))

    def live_draw_chance(self, n: int) -> float:
        """Return the chance that a supersample of n slots holds a 1."""
        return float(_chance_of_any(self.live_slot_chance, n))

    def draw(self, n: int, first: int, draws: int) -> Slots:
        """Draw live supersamples of n slots, as an array of the shape (3, draws, slots).

        Only the live slots are listed, and shorter draws are padded with slots of all zeros.
        `first` is the number of draws made before, so that a later call gets new ones.
        """
        rng = np.random.default_rng([_SEED, 0, first])
        chance = self.live_slot_chance
        live = 1 + rng.binomial(_trials_after_first_success(rng, np.full(draws, chance), n), chance)
        start, needed = first * n, int(live.sum())
        blocks = range(start // _BLOCK, math.ceil((start + needed) / _BLOCK))
        stream = np.concatenate([_live_slots(self, block) for block in blocks], axis=1)
        slots = np.zeros((3, draws, live.max()), dtype=np.int16)
        is_live = np.arange(live.max()) < live[:, None]
        for row, values in zip(slots, stream[:, start % _BLOCK :], strict=True):
            row[is_live] = values[:needed]
        return slots


@memo(size=2048)
def _live_slots(source: Supersamples, block: int) -> Slots:
    """Return one block of a fixed random sequence of live slots.

    Every n reads the same sequence, so a curve over n draws its slots only once.
    """
    rng = np.random.default_rng([_SEED, 1, block])
    weights = source.live_task_weights
    live_task = min(float(weights.sum()), 1.0)
    mu = rng.choice(source.environment.mu, size=2 * _BLOCK, p=weights / weights.sum())
    # A live task has some earliest pair that is not (0, 0). The pairs after it are unconstrained.
    later_pairs = _trials_after_first_success(rng, mu * (2 - mu), source.m)
    first_is_sure = rng.random(mu.size) < mu / (2 - mu)
    mixed = rng.binomial(later_pairs, 2 * mu * (1 - mu))
    sure = rng.binomial(later_pairs - mixed, mu**2 / (mu**2 + (1 - mu) ** 2)) + first_is_sure
    sure, mixed = sure.reshape(2, -1), (mixed + ~first_is_sure).reshape(2, -1)
    # The order within a slot does not matter, so its first task is the live one.
    both_live = rng.random(_BLOCK) < live_task / (2 - live_task)
    return np.array([sure[1] * both_live - sure[0], mixed[0], mixed[1] * both_live], np.int16)


def _chance_of_any(chance: Floats | float, trials: int) -> Floats:
    """Return 1 − (1 − chance)^trials, the chance of at least one success, even if it is tiny."""
    return np.asarray(-np.expm1(special.xlog1py(trials, -np.minimum(chance, 1.0))))


def _trials_after_first_success(rng: np.random.Generator, chances: Floats, trials: int) -> Integers:
    """Draw how many of `trials` come after the first success, given that there is one.

    The result has one draw for each chance of success.
    """
    quantiles = rng.random(chances.size) * _chance_of_any(chances, trials)
    with np.errstate(divide="ignore"):
        failures = np.floor(np.log1p(-quantiles) / np.log1p(-chances))
    return np.asarray(trials - 1 - np.minimum(failures, trials - 1), dtype=np.int64)


def blurred_slots(slots: Slots) -> Integers:
    """Return how many slots of each draw are blurred, with a column for each threshold."""
    mixed = np.maximum(slots[1], slots[2])
    return np.stack([np.count_nonzero(mixed >= least, axis=1) for least in _THRESHOLDS], axis=1)


def stratified_mean(
    source: Supersamples, n: int, values: Floats, blurred: Integers
) -> tuple[float, float]:
    """Return the mean of `values` over live draws and its standard error, by stratified sampling.

    Mixed pairs smooth out the spikes in T_n's distribution. Where few slots are blurred, their
    number therefore explains nearly all of the entropy's spread. That number is binomial, so the
    draws can be weighted to its exact distribution. The threshold with the least error is used.

    Args:
        source: Where the draws came from.
        n: The number of slots in a supersample.
        values: The entropy of each draw.
        blurred: The result of `blurred_slots` for the same draws.
    """
    pairs = zip(_THRESHOLDS.tolist(), blurred.T, strict=True)
    estimates = [
        _mean_over_strata(values, counts, _blurred_tail_chances(source, n, least))
        for least, counts in pairs
    ]
    return min(estimates, key=lambda estimate: estimate[1])


def _blurred_tail_chances(source: Supersamples, n: int, threshold: int) -> Floats:
    """Return the chances that a live draw has at least 1, 2, … blurred slots."""
    if threshold > source.m:
        return np.zeros(1)
    mu = source.environment.mu
    task_chance = min(
        source.environment.p @ special.bdtrc(threshold - 1, source.m, 2 * mu * (1 - mu)), 1
    )
    tails = special.bdtrc(np.arange(n), n, task_chance * (2 - task_chance))
    return np.asarray(np.minimum(tails / source.live_draw_chance(n), 1))


def _mean_over_strata(values: Floats, counts: Integers, at_least: Floats) -> tuple[float, float]:
    """Return the stratified mean of `values` and its standard error.

    Draws are grouped by their `counts` of blurred slots, whose exact tail chances are `at_least`.
    Neighbouring counts share a stratum until it is large enough. The result is NaN with an infinite
    error if some stratum has fewer than three draws.
    """
    share, cuts, tails = _DRAWS_A_STRATUM / values.size, [], [1.0]
    for count in np.flatnonzero((at_least >= share) & (at_least <= 1 - share)) + 1:
        if tails[-1] - at_least[count - 1] >= share:
            cuts.append(count)
            tails.append(at_least[count - 1])
    chances = -np.diff(tails, append=0)
    strata = np.searchsorted(cuts, counts, side="right")
    sizes = np.bincount(strata, minlength=chances.size)
    if sizes.min() < 3:
        return math.nan, math.inf
    means = np.bincount(strata, values) / sizes
    variances = np.bincount(strata, (values - means[strata]) ** 2) / (sizes - 1)
    return float(chances @ means), math.sqrt(chances**2 @ (variances / sizes))


def grid_for(source: Supersamples, n: int, slots: Slots) -> Grid:
    """Return a grid that is wide and fine enough for T_n, given any of these draws.

    The width comes from Hoeffding's inequality, or from T_n's whole range if that is narrower.
    """
    offset, mixed_1, mixed_2 = slots.astype(float)
    distance = np.abs(offset + (mixed_2 - mixed_1) / 2)
    mixed = np.maximum(mixed_1, mixed_2)
    hoeffding = math.sqrt(2 * _TAIL_NATS * np.max(np.sum(distance**2 + mixed, axis=1)))
    width = math.ceil(min(hoeffding, np.max(np.sum(distance + mixed, axis=1)))) + 1
    least_power = (_NEGLIGIBLE_POWER * source.live_draw_chance(n)) ** (1 / n)
    return Grid.covering(width, _mean_slot_power(source) >= least_power, _FINENESS)


@memo(size=64)
def _mean_slot_power(source: Supersamples) -> Floats:
    """Return an upper bound on E |φ(ω)|², where φ is the Fourier transform of a slot's count.

    The frequencies ω are evenly spaced from 0 to π. The mean over slots is ½ E cos(ω/2)^(2·mixed) +
    ½ |the transform of one task's count|².
    """
    ceiling = count_law(source.environment, source.m).power_ceiling
    # The first term falls with ω, so its value at the start of a run of cells covers the run.
    run = 32
    omega = np.pi * np.maximum(np.arange(0, ceiling.size, run) - 1, 0) / (ceiling.size - 1)
    mu = source.environment.mu[:, None]
    first_term = source.environment.p @ (1 - 2 * mu * (1 - mu) * np.sin(omega / 2) ** 2) ** source.m
    return np.asarray((np.repeat(first_term, run)[: ceiling.size] + ceiling) / 2)


def conditional_entropies(slots: Slots, grid: Grid) -> Floats:
    """Return H(T_n | supersample) for each draw, working in groups to limit the memory."""
    draws = slots.shape[1]
    groups = min(draws, 1 + draws * grid.harmonics.size // _MOST_ENTRIES)
    return np.concatenate(
        [_group_entropies(group, grid) for group in np.array_split(slots, groups, 1)]
    )


def _group_entropies(slots: Slots, grid: Grid) -> Floats:
    """Return H(T_n | supersample) for each draw of a group that fits in memory.

    Given the supersample, the slots are independent, so T_n's Fourier transform is the product of
    theirs. Large draws first try the method that is quicker when slots repeat.
    """
    draws, slot_count = slots.shape[1:]
    is_large = slot_count * grid.harmonics.size > _BATCH_POINTS
    spectra = _spectra_by_kind(slots, grid) if is_large else None
    if spectra is None:
        chunks = np.array_split(grid.harmonics, 1 + grid.harmonics.size // _TABLE_HARMONICS)
        spectra = np.hstack([_spectra_by_slot(slots, replace(grid, harmonics=h)) for h in chunks])
    batch = max(1, 4 * _BATCH_POINTS // grid.size)
    return np.concatenate([grid.entropies(spectra[i : i + batch]) for i in range(0, draws, batch)])


class _SlotSpectra:
    """Tables from which the Fourier transform of any of these slots' counts is put together.

    A slot's transform is ½(coins[mixed₁] + shifts[offset]·coins[mixed₂]), where coins[d] is the
    transform of Binomial(d, ½) and shifts[k] is that of the constant k. Each table has a row for
    each distinct value, and `rows` holds every slot's three indices into the tables.
    """

    def __init__(self, slots: Slots, grid: Grid) -> None:
        offsets, offset_rows = _distinct(slots[0])
        mixed, mixed_rows = _distinct(slots[1:])
        self.rows = np.concatenate([offset_rows[None], mixed_rows])
        self._shifts = phases(offsets, grid.harmonics, grid.period)
        cosines = np.cos(np.pi * grid.harmonics / grid.period) ** mixed[:, None]
        self._half_coins = cosines * phases(mixed, grid.harmonics, 2 * grid.period) / 2

    def at(self, rows: np.ndarray) -> Complexes:
        """Return the transforms of the slots whose indices into the tables are `rows`."""
        spectra = self._shifts.take(rows[0], axis=0)
        spectra *= self._half_coins.take(rows[2], axis=0)
        spectra += self._half_coins.take(rows[1], axis=0)
        return np.asarray(spectra)


def _distinct(values: Slots) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct values and each entry's index among them, quicker than `np.unique`."""
    least = int(values.min())
    raised = values - least
    present = np.bincount(raised.ravel()) > 0
    return np.flatnonzero(present) + least, (np.cumsum(present) - 1)[raised]


def _spectra_by_slot(slots: Slots, grid: Grid) -> Complexes:
    """Return T_n's Fourier transform for each draw, by multiplying its slots' transforms."""
    tables = _SlotSpectra(slots, grid)
    draws, slot_count = slots.shape[1:]
    spectra = np.ones((draws, grid.harmonics.size), dtype=complex)
    batch = max(1, _BATCH_POINTS // spectra.size)
    rows = tables.rows.transpose(0, 2, 1)
    for start in range(0, slot_count, batch):
        spectra *= tables.at(rows[:, start : start + batch]).prod(axis=0)
    return spectra


def _spectra_by_kind(slots: Slots, grid: Grid) -> Complexes | None:
    """Return T_n's Fourier transform for each draw, transforming each distinct slot only once.

    The logarithm of the product is then a matrix product of how often each kind of slot occurs and
    the logarithm of its transform. The result is None if a kind occurs fewer than 8 times on
    average, since the method would then save nothing.
    """
    draws, slot_count = slots.shape[1:]
    offset, mixed_1, mixed_2 = slots.reshape(3, -1).astype(np.int64)
    # Packing a slot's three 16-bit numbers into one makes slots quick to compare.
    codes = (offset << 32) + (mixed_1 << 16) + mixed_2
    _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
    if examples.size > draws * slot_count / 8:
        return None
    cells = np.repeat(np.arange(draws), slot_count) * examples.size + kinds
    tallies = np.bincount(cells, minlength=draws * examples.size).reshape(draws, -1).astype(float)
    logs = np.zeros((draws, 2 * grid.harmonics.size))
    batch = max(1, 32 * _BATCH_POINTS // grid.harmonics.size)
    for start in range(0, examples.size, batch):
        tables = _SlotSpectra(slots.reshape(3, -1)[:, examples[start : start + batch]], grid)
        spectra = tables.at(tables.rows)
        polar = np.stack([np.log(np.abs(spectra) + 1e-300), np.angle(spectra)], axis=-1)
        logs += tallies[:, start : start + batch] @ polar.reshape(len(spectra), -1)
    return np.asarray(np.exp(logs.view(np.complex128)))
