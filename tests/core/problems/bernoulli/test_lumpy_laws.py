"""The short cuts for lumpy laws, against the plain sums that they replace."""

import math
import tracemalloc

import numpy as np
import oracles
import pytest
from scipy import stats

from metabounds.core.problems.bernoulli import leak, selection_entropy
from metabounds.core.problems.bernoulli.counts import count_law
from metabounds.core.problems.bernoulli.environment import Environment
from metabounds.core.problems.bernoulli.information import task_laws
from metabounds.core.problems.bernoulli.laws import binomial_laws
from metabounds.core.problems.bernoulli.leak import Strands
from metabounds.core.problems.bernoulli.mixed_pairs import mixed_pairs
from metabounds.core.problems.bernoulli.selection_entropy import (
    Supersamples,
    blurred_slots,
    stratified_mean,
)

MEANS = np.linspace(0, 1, 40)
SPIKES = Environment.of([1, *[1e-3] * 38, 1], MEANS)
NEAR_SPIKES = Environment.of([1, *[1e-5] * 38, 1], np.clip(MEANS, 1e-4, 1 - 1e-4))
ONE_SPIKE = Environment.of([1, *[1e-3] * 39], MEANS)
EVEN = Environment.of([1] * 40, MEANS)


@pytest.mark.slow
@pytest.mark.parametrize("n, alpha", [(3, 0.5), (30, 0.5), (100, 0.5), (100, 0.9), (100, 0.95)])
def test_strands_against_listing_every_pair(n, alpha):
    """From long strands cut into blocks, to short ones summed at every few terms."""
    environment = [1, 0.01, 1], [0, 0.5, 1]
    total = oracles.total_law(*environment, n, 20)
    rows = binomial_laws([4, 40, 200, 400], [0.5, 0.02, 0.3, 0.5], 401)
    for size in (2, 4):
        kept = np.ascontiguousarray(rows[:size, : 41 if size == 2 else None])
        masses = count_law(Environment.of(*environment), 20).total_masses(n)
        strands = Strands(masses, round(alpha * n / (1 - alpha)), kept)
        for row in (size - 2, size - 1):
            hidden = oracles.entropy(kept[row]) - oracles.leak(kept[row], total, n, alpha)
            assert strands.hidden_entropy(row) == pytest.approx(hidden, abs=1e-11)


@pytest.mark.slow
@pytest.mark.parametrize(
    "environment, n, m, alpha",
    [
        (SPIKES, 97, 200, 0.5),
        (SPIKES, 50, 199, 0.28),
        (SPIKES, 40, 150, 0.9),
        (NEAR_SPIKES, 63, 200, 0.37),
        (NEAR_SPIKES, 99, 150, 0.01),
        (ONE_SPIKE, 200, 200, 0.2),
        (EVEN, 4, 300, 0.1),
        (EVEN, 300, 100, 0.37),
    ],
)
def test_interpolated_leaks_against_every_row(environment, n, m, alpha, monkeypatch):
    def leaks(laws, on_grid):
        monkeypatch.setattr(leak.Overlaps, "fits_the_grid", on_grid)
        return leak.leaks(*laws, count_law(environment, m), n, alpha)

    tasks, pairs = task_laws(environment, m), mixed_pairs(environment, m)
    coins, chances = pairs.all_coins, pairs.chances
    assert leaks(tasks, False) == pytest.approx(leaks(tasks, True), abs=5e-11)
    assert chances @ leaks(coins, False) == pytest.approx(chances @ leaks(coins, True), abs=1e-9)


def interpolate(values, features):
    asked = []

    def exact(row):
        asked.append(row)
        return values[row]

    return leak.interpolated(exact, features, np.full(values.size, 1e-11)), len(asked)


def test_interpolation_computes_few_rows_of_a_smooth_function():
    x, rng = np.linspace(0, 1, 3000), np.random.default_rng(0)
    values = np.log(x + 0.3)
    found, asked = interpolate(values, lambda count: np.log(x + 0.1 + rng.random((count, 1))))
    assert found == pytest.approx(values, abs=1e-10)
    assert asked < 60


@pytest.mark.parametrize("most_pivots", [30, 1000])
def test_interpolation_computes_every_row_if_the_features_explain_nothing(most_pivots, monkeypatch):
    monkeypatch.setattr(leak, "_MOST_PIVOTS", most_pivots)
    values = np.random.default_rng(0).random(150)
    found, _ = interpolate(values, lambda count: np.ones((count, values.size)))
    assert found == pytest.approx(values, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("environment, n", [(SPIKES, 20), (NEAR_SPIKES, 60), (ONE_SPIKE, 15)])
def test_strata_agree_with_plain_sampling_and_know_their_error(environment, n):
    source = Supersamples.of(environment, 60)
    slots = source.draw(n, 0, 8000)
    grid = selection_entropy.grid_for(source, n, slots)
    entropies, blurred = selection_entropy.conditional_entropies(slots, grid), blurred_slots(slots)
    batches = zip(np.split(entropies, 40), np.split(blurred, 40), strict=True)
    means, errors = np.array([stratified_mean(source, n, *batch) for batch in batches]).T
    assert means.mean() == pytest.approx(entropies.mean(), abs=4 * stats.sem(entropies))
    assert 0.6 < means.std(ddof=1) / errors.mean() < 1.5
    assert errors.mean() < entropies.std() / math.sqrt(200)


@pytest.mark.slow
def test_cmi_is_the_same_with_strata_and_without(monkeypatch):
    def estimate(quick_points):
        monkeypatch.setattr(selection_entropy, "_QUICK_POINTS", quick_points)
        selection_entropy.selection_entropy.clear()
        return selection_entropy.selection_entropy(SPIKES, 20, 100)

    stratified, plain = estimate(0), estimate(math.inf)
    selection_entropy.selection_entropy.clear()
    assert stratified != plain
    error = math.hypot(stratified.standard_error, plain.standard_error)
    assert stratified.value == pytest.approx(plain.value, abs=4 * error)


def test_a_long_shift_needs_no_transform_over_every_integer():
    """W spans 60 million integers here. The two ways to the leak share only T_n's transform."""
    environment, n, m = Environment.of([1, 1, 1], [0.05, 0.5, 0.95]), 9999, 997
    count = count_law(environment, m)
    overlaps = leak.find_overlaps(*task_laws(environment, m), count, n, 0.96)
    tracemalloc.start()
    on_grid = leak._hidden_on_grid(overlaps, count, n)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    strands = Strands(count.total_masses(n), overlaps.shift, overlaps.rows)
    assert 1e-4 < on_grid[1] == pytest.approx(strands.hidden_entropy(1), abs=1e-10)
