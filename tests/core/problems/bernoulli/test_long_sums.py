"""The Fourier methods against direct convolution, where they cut the most corners."""

import mpmath
import numpy as np
import oracles
import pytest
from scipy import stats

from metabounds.core.problems.bernoulli import selection_entropy
from metabounds.core.problems.bernoulli.counts import total_entropy
from metabounds.core.problems.bernoulli.environment import Environment
from metabounds.core.problems.bernoulli.information import Point, selection_leak, task_leaks
from metabounds.core.problems.bernoulli.priors import learned_kl_task
from metabounds.core.problems.bernoulli.selection_entropy import Supersamples
from metabounds.core.scenario import Scenario

VARIED = Scenario().probs, Scenario().means
CASES = {
    "smooth": (*VARIED, 60, 40, 0.5),
    "several residues": (*VARIED, 45, 30, 0.35),
    "small shift": (*VARIED, 99, 20, 0.01),
    "barely overlapping": ([1], [0.5], 40, 30, 0.8),
    "valleys between bumps": ([1], [0.4], 150, 25, 0.5),
    "comb": ([0.5, 0.5], [0.001, 0.999], 80, 50, 0.5),
    "smooth comb": ([0.5, 0.5], [0.2, 0.8], 8, 400, 0.5),
    "lattice": ([0.3, 0.7], [0, 1], 300, 7, 0.5),
    "spikes on a bump": ([0.5, 0.001, 0.499], [0, 0.5, 1], 100, 30, 0.5),
    "rare task": ([0.9999, 0.0001], [0.03, 0.9], 100, 40, 0.2),
    "nearly constant": ([1], [1e-9], 500, 10, 0.5),
}
each_case = pytest.mark.parametrize("probs, means, n, m, alpha", CASES.values(), ids=CASES)


@each_case
def test_entropies_and_leaks(probs, means, n, m, alpha):
    point = Point(Environment.of(probs, means), n, m, alpha)
    total = oracles.total_law(probs, means, n, m)
    assert total_entropy(*point[:3]) == pytest.approx(oracles.entropy(total), abs=1e-10)
    for row, size in zip(task_leaks(point), (m, m - 1), strict=True):
        laws = [stats.binom.pmf(range(size + 1), size, mean) for mean in means]
        assert row == pytest.approx([oracles.leak(law, total, n, alpha) for law in laws], abs=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["several residues", "comb", "rare task"])
def test_cmi_task_term(name):
    probs, means, n, m, alpha = CASES[name]
    total = oracles.total_law(probs, means, n, m)
    chances = oracles.count_law(probs, [2 * mu * (1 - mu) for mu in means], m)
    coins = [stats.binom.pmf(range(d + 1), d, 0.5) for d in range(m + 1)]
    expected = chances @ [oracles.leak(law, total, n, alpha) for law in coins]
    found = selection_leak(Point(Environment.of(probs, means), n, m, alpha))
    assert found == pytest.approx(expected, abs=1e-8)


@each_case
@pytest.mark.parametrize("concentration", [0.01, 10, 1e5])
def test_learned_prior(probs, means, n, m, alpha, concentration):
    expected = oracles.learned_kl_task(probs, means, n, m, concentration)
    found = learned_kl_task(Environment.of(probs, means), n, m, concentration)
    assert found == pytest.approx(expected, abs=1e-6)


@each_case
@pytest.mark.parametrize("batch_points", [2**6, 2**15], ids=["by kind", "by slot"])
def test_entropy_given_a_supersample(probs, means, n, m, alpha, batch_points, monkeypatch):
    monkeypatch.setattr(selection_entropy, "_BATCH_POINTS", batch_points)
    source = Supersamples.of(Environment.of(probs, means), m)
    slots = source.draw(n, 0, 30)
    found = selection_entropy.conditional_entropies(
        slots, selection_entropy.grid_for(source, n, slots)
    )
    counts = np.arange(-m, 2 * m + 1)
    for draw in range(2):
        law = np.ones(1)
        for offset, first, second in slots[:, draw].T:
            slot = stats.binom.pmf(counts, first, 0.5) + stats.binom.pmf(
                counts - offset, second, 0.5
            )
            law = np.convolve(law, np.trim_zeros(slot / 2))
        assert found[draw] == pytest.approx(oracles.entropy(law), abs=1e-4)


def test_entropy_at_the_largest_size():
    """One task makes T_n binomial. Its entropy's series errs by O(size⁻²), here 1e-14."""
    p = mpmath.mpf("0.3")
    for n in (9_999, 10_000):
        variance = n * 1000 * p * (1 - p)
        series = mpmath.log(2 * mpmath.pi * mpmath.e * variance) / 2 - (1 - 2 * p) ** 2 / (
            12 * variance
        )
        assert total_entropy(Environment.of([1], [0.3]), n, 1000) == pytest.approx(
            float(series), abs=1e-10
        )


def test_a_lattice_has_the_entropy_of_its_steps():
    ends = Environment.of([0.3, 0.7], [0, 1])
    expected = oracles.entropy(stats.binom.pmf(range(10_001), 10_000, 0.7))
    assert total_entropy(ends, 10_000, 1000) == pytest.approx(expected, abs=1e-10)
