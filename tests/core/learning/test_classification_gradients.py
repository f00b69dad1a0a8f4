"""Each hand-written gradient of Algorithm 1, against autograd or finite differences."""

from itertools import pairwise

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad

from metabounds.core import BOUNDS, table
from metabounds.core.bounds.gaussians import factorised_kl
from metabounds.core.learning.classification import network as network_module
from metabounds.core.learning.classification.meta_training import OBJECTIVES, Statistics, descent
from metabounds.core.learning.classification.network import Network, Posteriors, Prior, Weights
from metabounds.core.scenario import Scenario

NETWORK = Network((5, 4, 3, 10))
SCENARIO = Scenario(page="classification", n=3, m=50, c1=1.7, c2=2.6, delta=0.07)
RANDOM = np.random.default_rng(0)
IMAGES, LABELS = RANDOM.normal(size=(3, 6, 5)), RANDOM.integers(10, size=(3, 6))
# Shifts, log-ratios, and the prior's means and log-variances.
POINT = [
    RANDOM.normal(centre, 0.5, (rows, NETWORK.size))
    for rows, centre in ((3, 0), (3, 0), (1, 0), (1, -2))
]


def noise():
    return np.random.default_rng(1)


def posteriors_at(shift, log_ratio, mean, log_variance):
    return Posteriors(Prior(mean, log_variance), shift, log_ratio)


def oracle_losses(mean, variance):
    """The network again, in a form that autograd can follow."""
    x, start, random = IMAGES, 0, noise()
    for depth, (inputs, outputs) in enumerate(pairwise(NETWORK.widths)):
        if depth:
            x = anp.where(x > 0, x, anp.exp(x) - 1)
        x = anp.concatenate([x, np.ones((3, 6, 1))], axis=2)
        span, shape = slice(start, start + (inputs + 1) * outputs), (3, inputs + 1, outputs)
        start, y = span.stop, x @ mean[:, span].reshape(shape)
        if variance is not None:
            spread = anp.sqrt(x**2 @ variance[:, span].reshape(shape))
            y = y + spread * random.standard_normal(y.shape, np.float32)
        x = y
    return anp.mean(anp.log(anp.exp(x).sum(axis=2)) - (x * np.eye(10)[LABELS]).sum(axis=2), axis=1)


@pytest.fixture
def wide_hyper_posterior(monkeypatch):
    """At the real κ_Q, its terms are too small for a test to notice."""
    monkeypatch.setattr(network_module, "KAPPA_Q", 0.3)
    monkeypatch.setattr(network_module, "_WIDENING", np.exp(0.3**2 / 2))
    monkeypatch.setattr(network_module, "KAPPA_P", 2.0)


def test_the_plain_network():
    mean = posteriors_at(*POINT).weights().mean
    losses, pull = NETWORK.cross_entropy(Weights(mean), IMAGES, LABELS, noise())
    assert losses == pytest.approx(oracle_losses(mean, None))
    assert pull.mean == pytest.approx(grad(lambda x: oracle_losses(x, None).sum())(mean))


def test_adaptation():
    mean, variance = posteriors_at(*POINT).weights().mean, np.exp(POINT[3])
    spread = NETWORK.first_spread(variance, IMAGES)
    found = NETWORK.mean_gradient(Weights(mean, variance), IMAGES, LABELS, spread, noise())
    expected = grad(lambda x: oracle_losses(x, variance.repeat(3, axis=0)).sum())(mean)
    np.testing.assert_allclose(found, expected, 1e-9, 1e-12)


def test_the_stochastic_network():
    weights = posteriors_at(*POINT).weights()
    point = weights.mean, weights.variance
    losses, pull = NETWORK.cross_entropy(weights, IMAGES, LABELS, noise())
    assert losses == pytest.approx(oracle_losses(*point))
    expected = grad(lambda x: oracle_losses(*x).sum())(point)
    np.testing.assert_allclose((pull.mean, pull.variance), expected, 1e-9, 1e-12)


@pytest.mark.parametrize("id", OBJECTIVES)
def test_meta_training(id, wide_hyper_posterior):
    def step(point):
        batch = IMAGES, LABELS
        return descent(NETWORK, posteriors_at(*point), batch, OBJECTIVES[id], SCENARIO, noise())

    random = np.random.default_rng(2)
    for place, gradient in enumerate(step(POINT)[1]):
        for direction in 1e-5 * random.normal(size=(3, *gradient.shape)):
            above, below = (
                step([x + sign * direction if x is POINT[place] else x for x in POINT])[0].total[0]
                for sign in (1, -1)
            )
            assert np.sum(gradient * direction) == pytest.approx((above - below) / 2, rel=1e-5)


def test_the_expected_kl_is_the_mean_over_sampled_priors(wide_hyper_posterior):
    posteriors, random = posteriors_at(*POINT), np.random.default_rng(3)
    weights = posteriors.weights()
    mean, log_variance = (random.normal(x, 0.3, (10_000, 1, NETWORK.size)) for x in POINT[2:])
    kls = factorised_kl(weights.mean, np.sqrt(weights.variance), mean, np.exp(log_variance / 2))
    assert np.all(np.abs(posteriors.expected_kl() - kls.mean(axis=0)) < 4 * kls.std(axis=0) / 100)


def test_the_hyper_kl_counts_every_dimension():
    """13,258 × 2 dimensions, each ln(100/0.001) − ½, and 13,258 × 25/(2 × 100²) for θ."""
    prior = Prior(np.zeros((1, 13_258)), np.full((1, 13_258), -5.0))
    assert prior.hyper_kl() == pytest.approx(26_516 * 11.012925 + 16.5725, rel=1e-7)


def test_objectives_are_the_catalogues_or_as_worked_by_hand():
    losses, kls = np.array([0.1, 0.2, 0.6]), np.array([1.0, 2.0, 9.0])
    statistics = Statistics.of(SCENARIO, losses, kls, 5.0)
    found = {id: objective.parts(statistics).total[0] for id, objective in OBJECTIVES.items()}
    ids = [id for id in OBJECTIVES if id in BOUNDS]
    setting = {name: SCENARIO[name] for name in ("n", "m", "c1", "c2", "delta")}
    formulas = Scenario(page="formulas", **setting, train_loss=0.3, kl_env=5, kl_task=4, bounds=ids)
    epsilon = (5 + kls + np.log(12 * np.sqrt(50) / 0.07)) / 50
    within = np.mean(losses + 2 * epsilon + np.sqrt(2 * epsilon * losses))
    assert found == pytest.approx(
        table(formulas).iloc[0][ids].to_dict()
        | {"seeger": within + np.sqrt((5 + np.log(6 / 0.07)) / 4), "vb": 50 * 0.9 + 12 + 5}
    )
