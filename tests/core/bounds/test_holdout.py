import numpy as np
import pytest
from scipy import optimize, stats

from metabounds.core.analysis.score_certificates import certify_scores

DELTA = 0.05


def betting_bound(scores):
    """Jang et al.'s Theorem 1 itself: the largest mean that no bet earns more than c against."""
    cost = np.log(2 * np.sqrt(len(scores)) / DELTA) / len(scores)

    def best_growth(mean):
        most = (1 - 1e-13) / (1 - mean)
        return -optimize.minimize_scalar(
            lambda share: -np.log1p(share * most * (mean - scores)).mean(),
            bounds=(0, 1),
            options={"xatol": 1e-12},
        ).fun

    return optimize.brentq(lambda mean: best_growth(mean) - cost, scores.mean(), 1 - 1e-9)


def seeded_scores(seed):
    rng = np.random.default_rng(seed)
    scores = rng.beta(*np.exp(rng.uniform(-2, 3, 2)), rng.integers(20, 400))
    return 0.9 * scores if seed % 2 else np.where(rng.random(scores.size) < 0.03, 1, 0.3 * scores)


@pytest.mark.parametrize("seed", range(20))
def test_the_variance_bound_lies_between_the_betting_bound_and_the_kl_bound(seed):
    scores = seeded_scores(seed)
    bounds = certify_scores(scores, DELTA).bounds
    assert betting_bound(scores) <= bounds["holdout_variance"] + 1e-7
    assert bounds["holdout_variance"] < bounds["holdout_kl"]


def test_it_is_the_betting_bound_on_its_worst_scores_and_the_kl_bound_on_bits():
    two_values, bits = (np.repeat([low, 1.0], [90, 10]) for low in (0.2, 0.0))
    found = certify_scores(two_values, DELTA).bounds["holdout_variance"]
    assert found == pytest.approx(betting_bound(two_values), abs=1e-7)
    bounds = certify_scores(bits, DELTA).bounds
    assert bounds["holdout_variance"] == pytest.approx(bounds["holdout_kl"], rel=1e-12)
    assert set(certify_scores(np.ones(5), DELTA).bounds.values()) == {1}


@pytest.mark.parametrize("large", [1, 0.6])
@pytest.mark.parametrize("n, chance", [(30, 0.03), (100, 0.01), (600, 0.002)])
def test_it_covers_rare_large_scores_where_the_normal_interval_does_not(n, chance, large):
    """Exactly, by summing over the number of large scores."""
    small, counts = 0.05, np.arange(21)
    truth, masses = small + chance * (large - small), stats.binom.pmf(counts, n, chance)
    found = [certify_scores(np.repeat([small, large], [n - k, k]), DELTA) for k in counts]
    assert masses @ [x.bounds["holdout_variance"] >= truth for x in found] >= 1 - DELTA
    assert masses @ [x.normal_high >= truth for x in found] < 0.75
