"""The leave-one-out scores, against a learner that is run on raw flips."""

from itertools import product

import numpy as np
import pytest

from metabounds.core.analysis.coverage import coverage
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.bounds.quantities import TEST_LOSS_TERM, TEST_VARIANCE_TERM
from metabounds.core.scenario import Scenario

HOLDOUT = ("holdout_kl", "holdout_variance")


def scores_of(flips, alpha):
    """`flips[set, task, sample]` gives a score for each set and task."""
    shared, m = flips.mean(axis=(1, 2))[:, None], flips.shape[2]
    guesses = (alpha * np.delete(flips, j, 2).mean(2) + (1 - alpha) * shared for j in range(m))
    return np.mean([(guess - flips[..., j]) ** 2 for j, guess in enumerate(guesses)], axis=0)


def terms(scenario):
    found = evaluate(scenario).inputs.terms
    return [found[term].environment[0] for term in (TEST_LOSS_TERM, TEST_VARIANCE_TERM)]


@pytest.mark.parametrize("n, m", [(1, 2), (1, 5), (2, 2), (3, 4), (5, 2)])
@pytest.mark.parametrize("alpha", [0, 0.3, 1])
@pytest.mark.parametrize("probs, means", [([0.2, 0.5, 0.3], [0.1, 0.55, 1]), ([1], [0.02])])
def test_against_every_training_set(n, m, alpha, probs, means):
    flips = np.array(list(product((0.0, 1.0), repeat=n * m))).reshape(-1, n, m)
    ones, mu = flips.sum(axis=2)[..., None], np.array(means, dtype=float)
    chances = (mu**ones * (1 - mu) ** (m - ones) @ probs).prod(axis=1)
    scores = scores_of(flips, alpha)
    mean = chances @ scores.mean(axis=1)
    variance = chances @ ((scores - mean) ** 2).mean(axis=1)
    scenario = Scenario(n=n, m=m, alpha=alpha, probs=probs, means=means, bounds=HOLDOUT)
    assert terms(scenario) == pytest.approx([mean, variance], rel=1e-11)


def test_the_draws_have_the_law_of_the_actual_learners_scores():
    scenario = Scenario(page="coverage", n=12, m=4, alpha=0.3, bounds=HOLDOUT)
    rng, sets = np.random.default_rng(1), scenario.draws
    means = rng.choice(scenario.means, (sets, scenario.n, 1), p=scenario.probs)
    scores = scores_of(1.0 * (rng.random((sets, scenario.n, scenario.m)) < means), scenario.alpha)
    drawn = coverage(scenario).draws.terms
    for term, actual in ((TEST_LOSS_TERM, scores.mean(1)), (TEST_VARIANCE_TERM, scores.var(1))):
        assert abs(drawn[term].mean() - actual.mean()) < 4 * actual.std() * np.sqrt(2 / sets)
        assert drawn[term].std() == pytest.approx(actual.std(), rel=0.05)
    assert terms(scenario) == pytest.approx([scores.mean(), scores.var()], rel=0.02)


@pytest.mark.parametrize(
    "given",
    [{"m": 5}, {"n": 100, "m": 2, "probs": [0.98, 0.02], "means": [0, 0.5], "prior": "oracle"}],
)
def test_they_hold_on_the_draws_and_their_curves_are_not_below_the_draws_mean(given):
    scenario = Scenario(page="coverage", bounds=HOLDOUT, **given)
    found, expected = coverage(scenario), evaluate(scenario).bounds
    for id in HOLDOUT:
        values = found.bounds[id]
        assert found.rate(values).interval[1] < scenario.delta
        assert values.mean() <= expected[id].total[0] + 4 * values.std() / np.sqrt(values.size)
