"""CMI's environment term, E H(T_n | supersample), where T_n is the training set's count of ones.

Supersamples are drawn at random, and the entropy given each is computed by Fourier transforms.
`supersample.py` defines slots, mixed pairs and live draws.

Seeded draws of the meta-supersample, reduced to what the total count depends on.

A task's supersample has m pairs: `sure` of them (1, 1) and `mixed` of them mixed, so its count
is sure + Bin(mixed, ½). Each of the n slots holds two tasks, and selects one.

A slot whose samples are all 0 adds no entropy. With a rare task nearly every slot is like that,
and plain sampling sees nothing. So the draws are stratified: only the other, *live* slots are
drawn, every draw has at least one, and the chance of that is applied exactly.

A mean over supersamples, with the draws weighted to the exact law of their blurred slots.

A slot is *blurred* if one of its tasks has many mixed pairs. Where few slots are, their number
decides how lumpy T_n is, and so explains nearly all of the entropy's spread. That number is
binomial, so it need not be left to the sample.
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

_SEED = 2021
_BLOCK = 2048  # slots drawn and cached together; like the seed, it decides the sampled values

Slots = NDArray[np.int16]  # rows: second task's sure − first's, first's mixed, second's mixed


def _chance_of_any(chance: Floats | float, trials: int) -> Floats:
    return np.asarray(-np.expm1(special.xlog1py(trials, -np.minimum(chance, 1.0))))


def _trials_after_first_success(rng: np.random.Generator, chances: Floats, trials: int) -> Integers:
    """How many of `trials` come after the first success, given that there is one."""
    quantiles = rng.random(chances.size) * _chance_of_any(chances, trials)
    with np.errstate(divide="ignore"):
        failures = np.floor(np.log1p(-quantiles) / np.log1p(-chances))
    return np.asarray(trials - 1 - np.minimum(failures, trials - 1), dtype=np.int64)


@dataclass(frozen=True)
class Supersamples:
    environment: Environment
    m: int

    @classmethod
    def of(cls, environment: Environment, m: int) -> "Supersamples":
        """An equivalent source that is cheaper to sample. Neither change alters an entropy."""
        if set(environment.means) <= {0.0, 1.0}:
            m = 1  # counts are 0 or m
        p, mu = environment.p, environment.mu
        if p @ mu ** (2 * m) > p @ (1 - mu) ** (2 * m):  # all 1s is commoner, so swap 0 and 1
            environment = Environment.of(environment.probs, [1 - x for x in environment.means])
        return cls(environment, m)

    @property
    def live_task_weights(self) -> Floats:
        return self.environment.p * _chance_of_any(self.environment.mu, 2 * self.m)

    @property
    def live_slot_chance(self) -> float:
        return float(_chance_of_any(float(self.live_task_weights.sum()), 2))

    def live_draw_chance(self, n: int) -> float:
        return float(_chance_of_any(self.live_slot_chance, n))

    def draw(self, n: int, first: int, draws: int) -> Slots:
        """Draws `first` onwards, as (3, draws, slots), padded with slots of all 0s."""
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
    """One block of a fixed random sequence of live slots. All n share it, which saves drawing."""
    rng = np.random.default_rng([_SEED, 1, block])
    weights = source.live_task_weights
    live_task = min(float(weights.sum()), 1.0)
    mu = rng.choice(source.environment.mu, size=2 * _BLOCK, p=weights / weights.sum())
    # A live task has a first pair that is not (0, 0). The pairs after it are unconstrained.
    free = _trials_after_first_success(rng, mu * (2 - mu), source.m)
    first_is_sure = rng.random(mu.size) < mu / (2 - mu)
    mixed = rng.binomial(free, 2 * mu * (1 - mu))
    sure = rng.binomial(free - mixed, mu**2 / (mu**2 + (1 - mu) ** 2)) + first_is_sure
    sure, mixed = sure.reshape(2, -1), (mixed + ~first_is_sure).reshape(2, -1)
    # The order within a slot does not matter, so its first task is the live one.
    both_live = rng.random(_BLOCK) < live_task / (2 - live_task)
    return np.array([sure[1] * both_live - sure[0], mixed[0], mixed[1] * both_live], np.int16)


_THRESHOLDS = np.array([1, 2, 4, 12, 40])  # the meanings of “many” that are tried
_DRAWS_A_STRATUM = 8  # the fewest that a stratum must expect, so that its variance can be estimated


def blurred_slots(slots: Slots) -> Integers:
    """How many slots of each draw are blurred, with a column for each threshold."""
    mixed = np.maximum(slots[1], slots[2])
    return np.stack([np.count_nonzero(mixed >= least, axis=1) for least in _THRESHOLDS], axis=1)


def stratified_mean(
    source: Supersamples, n: int, values: Floats, blurred: Integers
) -> tuple[float, float]:
    """The mean over live draws and its standard error, by the threshold that explains most."""
    pairs = zip(_THRESHOLDS.tolist(), blurred.T, strict=True)
    estimates = [_weighted(values, counts, _at_least(source, n, least)) for least, counts in pairs]
    return min(estimates, key=lambda estimate: estimate[1])


def _at_least(source: Supersamples, n: int, threshold: int) -> Floats:
    """The chances that a live draw has at least 1, 2, … blurred slots."""
    if threshold > source.m:
        return np.zeros(1)
    mu = source.environment.mu
    task = min(source.environment.p @ special.bdtrc(threshold - 1, source.m, 2 * mu * (1 - mu)), 1)
    tails = special.bdtrc(np.arange(n), n, task * (2 - task))
    return np.asarray(np.minimum(tails / source.live_draw_chance(n), 1))


def _weighted(values: Floats, counts: Integers, at_least: Floats) -> tuple[float, float]:
    """The stratified mean and its error. Neighbouring counts merge into large enough strata."""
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


_RELATIVE_SE = 0.003  # the aim for the term's square root, and so for the bound on the gap
# The grid is coarser than in `counts.py`, since each entropy need only be right to about 1e-5.
_NEGLIGIBLE_POWER = 1e-12  # frequencies with a smaller mean squared amplitude are dropped
_FINENESS = 0.6  # see `Grid.covering`
_TAIL_NATS = 18.0  # tails of T_n with a mass below e⁻¹⁸ are dropped
# These three limit the sizes of arrays, and are tuned for speed and memory.
_BATCH_POINTS = 2**15
_MOST_ENTRIES = 2**21
_TABLE_HARMONICS = 512
_QUICK_POINTS = 2**22  # if the remaining draws need more work than this, strata are tried


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float


@memo(size=16_384)
def selection_entropy(environment: Environment, n: int, m: int) -> Estimate:
    source = Supersamples.of(environment, m)
    live = source.live_draw_chance(n)
    if live == 0:
        return Estimate(0.0, 0.0)
    least = missing = least_draws(n * source.live_slot_chance)
    most = min(4096, max(least, int(_MOST_ENTRIES / max(n * source.live_slot_chance, 1))))
    entropies, batches = np.empty(0), []
    while missing:
        slots = source.draw(n, entropies.size, min(missing, most))
        grid = grid_for(source, n, slots)
        entropies = np.append(entropies, conditional_entropies(slots, grid))
        batches.append(slots)
        mean, error = entropies.mean(), entropies.std(ddof=1) / math.sqrt(entropies.size)
        missing = _missing_draws(entropies, least, mean, error)
        if missing * (grid.size + slots.shape[2] * grid.harmonics.size / 8) > _QUICK_POINTS:
            blurred = np.concatenate([blurred_slots(batch) for batch in batches])
            stratified = stratified_mean(source, n, entropies, blurred)
            mean, error = stratified if stratified[1] < error else (mean, error)
            # More draws allow finer strata, so the error falls faster than it seems to.
            missing = min(_missing_draws(entropies, least, mean, error), entropies.size)
    return Estimate(live * float(mean), live * float(error))


def least_draws(live_slots: float) -> int:
    """Enough for 30,000 slots in all, from 25 to 100. A draw of many slots varies less."""
    return round(min(max(30_000 / max(live_slots, 1), 25), 100))


def _missing_draws(entropies: Floats, least: int, mean: float, error: float) -> int:
    """How many more draws the standard error needs, with a tenth to spare."""
    if np.count_nonzero(entropies > 1e-6) < least:
        return least
    for_error = entropies.size * (error / (2 * mean * _RELATIVE_SE)) ** 2
    # A rare kind of draw that has not come up yet is missing from the error, and matters most to
    # a small mean. So a small mean gets more draws. The 1000 is tuned.
    needed = max(for_error, 1000 / mean**2)
    return 0 if entropies.size >= needed else math.ceil(1.1 * needed) - entropies.size


@memo(size=64)
def _mean_slot_power(source: Supersamples) -> Floats:
    """An upper bound on E |a slot's transform|², at evenly spaced frequencies ω from 0 to π.

    That mean is ½ E cos(ω/2)^(2·mixed) + ½ |the transform of one task's count|².
    """
    ceiling = count_law(source.environment, source.m).power_ceiling
    # The first term falls with ω, so its value at the start of a run of cells covers the run.
    run = 32
    omega = np.pi * np.maximum(np.arange(0, ceiling.size, run) - 1, 0) / (ceiling.size - 1)
    mu = source.environment.mu[:, None]
    own = source.environment.p @ (1 - 2 * mu * (1 - mu) * np.sin(omega / 2) ** 2) ** source.m
    return np.asarray((np.repeat(own, run)[: ceiling.size] + ceiling) / 2)


def grid_for(source: Supersamples, n: int, slots: Slots) -> Grid:
    """A grid wide enough for T_n given any of these draws, by Hoeffding's inequality."""
    offset, mixed_1, mixed_2 = slots.astype(float)
    distance = np.abs(offset + (mixed_2 - mixed_1) / 2)
    mixed = np.maximum(mixed_1, mixed_2)
    hoeffding = math.sqrt(2 * _TAIL_NATS * np.max(np.sum(distance**2 + mixed, axis=1)))
    width = math.ceil(min(hoeffding, np.max(np.sum(distance + mixed, axis=1)))) + 1
    least_power = (_NEGLIGIBLE_POWER * source.live_draw_chance(n)) ** (1 / n)
    return Grid.covering(width, _mean_slot_power(source) >= least_power, _FINENESS)


def conditional_entropies(slots: Slots, grid: Grid) -> Floats:
    """H(T_n | supersample) for each draw."""
    draws = slots.shape[1]
    groups = min(draws, 1 + draws * grid.harmonics.size // _MOST_ENTRIES)
    return np.concatenate([_entropies(part, grid) for part in np.array_split(slots, groups, 1)])


def _entropies(slots: Slots, grid: Grid) -> Floats:
    draws, count = slots.shape[1:]
    repetitive = count * grid.harmonics.size > _BATCH_POINTS
    spectra = _spectra_by_kind(slots, grid) if repetitive else None
    if spectra is None:
        parts = np.array_split(grid.harmonics, 1 + grid.harmonics.size // _TABLE_HARMONICS)
        spectra = np.hstack([_spectra_by_slot(slots, replace(grid, harmonics=h)) for h in parts])
    batch = max(1, 4 * _BATCH_POINTS // grid.size)
    return np.concatenate([grid.entropies(spectra[i : i + batch]) for i in range(0, draws, batch)])


class _SlotSpectra:
    """A slot's transform is ½(coins[mixed₁] + shifts[offset]·coins[mixed₂]), where coins[d] is the
    transform of Bin(d, ½). Both tables are computed once for each distinct value."""

    def __init__(self, slots: Slots, grid: Grid) -> None:
        offsets, offset_rows = _distinct(slots[0])
        mixed, mixed_rows = _distinct(slots[1:])
        self.rows = np.concatenate([offset_rows[None], mixed_rows])
        self._shifts = phases(offsets, grid.harmonics, grid.period)
        cosines = np.cos(np.pi * grid.harmonics / grid.period) ** mixed[:, None]
        self._half_coins = cosines * phases(mixed, grid.harmonics, 2 * grid.period) / 2

    def at(self, rows: np.ndarray) -> Complexes:
        spectra = self._shifts.take(rows[0], axis=0)
        spectra *= self._half_coins.take(rows[2], axis=0)
        spectra += self._half_coins.take(rows[1], axis=0)
        return np.asarray(spectra)


def _distinct(values: Slots) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, without the sort."""
    least = int(values.min())
    raised = values - least
    present = np.bincount(raised.ravel()) > 0
    return np.flatnonzero(present) + least, (np.cumsum(present) - 1)[raised]


def _spectra_by_slot(slots: Slots, grid: Grid) -> Complexes:
    tables = _SlotSpectra(slots, grid)
    draws, count = slots.shape[1:]
    spectra = np.ones((draws, grid.harmonics.size), dtype=complex)
    run = max(1, _BATCH_POINTS // spectra.size)
    rows = tables.rows.transpose(0, 2, 1)
    for start in range(0, count, run):
        spectra *= tables.at(rows[:, start : start + run]).prod(axis=0)
    return spectra


def _spectra_by_kind(slots: Slots, grid: Grid) -> Complexes | None:
    """Transforms each distinct slot once. None unless slots recur 8 times each on average."""
    draws, count = slots.shape[1:]
    offset, mixed_1, mixed_2 = slots.reshape(3, -1).astype(np.int64)
    codes = (offset << 32) + (mixed_1 << 16) + mixed_2  # three 16-bit numbers as one
    _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
    if examples.size > draws * count / 8:
        return None
    cells = np.repeat(np.arange(draws), count) * examples.size + kinds
    tallies = np.bincount(cells, minlength=draws * examples.size).reshape(draws, -1).astype(float)
    logs = np.zeros((draws, 2 * grid.harmonics.size))
    run = max(1, 32 * _BATCH_POINTS // grid.harmonics.size)
    for start in range(0, examples.size, run):
        tables = _SlotSpectra(slots.reshape(3, -1)[:, examples[start : start + run]], grid)
        spectra = tables.at(tables.rows)
        polar = np.stack([np.log(np.abs(spectra) + 1e-300), np.angle(spectra)], axis=-1)
        logs += tallies[:, start : start + run] @ polar.reshape(len(spectra), -1)
    return np.asarray(np.exp(logs.view(np.complex128)))
