"""The betting certificate: its reference values, and how often it fails."""

import numpy as np
import pytest
from scipy import stats
from support import reference

from metabounds.core.bounds.betting import betting_bound


@pytest.mark.parametrize("case", reference("betting"))
def test_it_matches_the_reference(case):
    assert betting_bound(**case["given"]) == pytest.approx(case["expect"]["betting"], abs=1e-7)


def test_one_task_is_markovs_inequality():
    assert betting_bound([0.3], 0.05) == pytest.approx(1 - 0.05 * 0.7, abs=1e-12)


def test_the_order_of_the_tasks_changes_no_digit():
    losses = np.random.default_rng(0).beta(2, 5, 300)
    assert betting_bound(losses, 0.05) == betting_bound(losses[::-1], 0.05)


@pytest.mark.parametrize("n", [10, 60, 300])
@pytest.mark.parametrize("usual, rare", [(0.0, 1.0), (0.05, 1.0), (0.3, 0.9)])
def test_it_fails_at_most_delta_of_the_time_when_large_losses_are_rare(n, usual, rare):
    """With two possible losses, the chance of failing is an exact binomial sum."""
    delta, counts = 0.05, np.arange(min(n, 20) + 1)
    bounds = np.array([betting_bound([rare] * k + [usual] * (n - k), delta) for k in counts])
    assert (np.diff(bounds) >= 0).all()
    # The worst chance of a large loss is the one that puts the true mean just above a bound.
    chances = (bounds - usual) / (rare - usual)
    failures = stats.binom.cdf(counts[chances < 1], n, chances[chances < 1])
    assert delta / 20 < failures.max() <= delta


def test_it_covers_noisy_scores_with_rare_large_values_where_the_normal_interval_does_not():
    rng, n, delta, draws = np.random.default_rng(1), 100, 0.05, 200
    losses = np.where(rng.random((draws, n)) < 0.015, 1.0, rng.uniform(0, 0.1, (draws, n)))
    true_mean = 0.015 + 0.985 * 0.05
    normal = losses.mean(1) + stats.norm.isf(delta) * losses.std(1, ddof=1) / np.sqrt(n)
    assert np.mean(normal < true_mean) > 3 * delta
    assert np.mean([betting_bound(row, delta) < true_mean for row in losses]) <= delta


@pytest.mark.parametrize("delta", [1e-300, 0.5, 1 - 1e-16])
@pytest.mark.parametrize("losses", [[0], [1], [0, 1], [0] * 99, [1 - 1e-15] * 9, [0.2, 0.7] * 99])
def test_it_lies_between_the_mean_and_one(losses, delta):
    assert np.mean(losses) - 1e-12 <= betting_bound(losses, delta) <= 1


@pytest.mark.parametrize("losses", [[], [0.5, np.nan], [-0.1], [1.1]])
def test_losses_outside_the_unit_interval_are_refused(losses):
    with pytest.raises(ValueError, match="from 0 to 1"):
        betting_bound(losses, 0.05)
