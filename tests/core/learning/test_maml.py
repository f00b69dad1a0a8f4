"""First-order MAML's gradients, against autograd."""

from itertools import pairwise

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad, value_and_grad
from autograd.tracer import getval

from metabounds.core.learning.classification import maml as classification
from metabounds.core.learning.classification.network import Network as Classifier
from metabounds.core.learning.regression import maml as regression
from metabounds.core.learning.regression.network import Network as Regressor
from metabounds.core.scenario import Scenario

pytestmark = pytest.mark.slow


def outputs(widths, weights, x, activation):
    start = 0
    for depth, (inputs, width) in enumerate(pairwise(widths)):
        end = start + (inputs + 1) * width
        layer, start = weights[start:end].reshape(inputs + 1, width), end
        x = anp.dot(activation(x) if depth else x, layer[:-1]) + layer[-1]
    return x


def query_loss(start, loss, x, y, support, setting):
    """After the inner steps, whose gradients autograd is told to take as constants."""
    weights = start
    for _ in range(setting.inner_steps if support else 0):
        slope = grad(loss)(getval(weights), x[:support], y[:support])
        weights = weights - setting.inner_rate * slope / max(np.linalg.norm(slope) / 10, 1)
    return loss(weights, x[support:], y[support:])


@pytest.mark.parametrize(("samples", "support"), [(7, 4), (1, 0)])
def test_classification(samples, support):
    random, network = np.random.default_rng(0), Classifier((5, 4, 3, 10))
    setting, start = Scenario(page="classification"), random.normal(0, 0.5, (1, network.size))
    images, labels = random.normal(size=(3, samples, 5)), random.integers(10, size=(3, samples))

    def loss(weights, x, y):
        logits = outputs(network.widths, weights, x, lambda x: anp.where(x > 0, x, anp.exp(x) - 1))
        return anp.mean(anp.log(anp.exp(logits).sum(axis=1)) - logits[np.arange(len(y)), y])

    def objective(start):
        tasks = zip(images, labels, strict=True)
        return sum(query_loss(start, loss, x, y, support, setting) for x, y in tasks) / 3

    value, gradient = classification.meta_gradient(network, start, images, labels, setting, random)
    expected = value_and_grad(objective)(start[0])
    assert value == pytest.approx(expected[0])
    assert gradient == pytest.approx(expected[1])


@pytest.mark.parametrize(("samples", "support", "scale"), [(5, 3, 1), (5, 3, 100), (1, 0, 1)])
def test_regression(samples, support, scale):
    """At the larger scale, the inner gradients are shortened."""
    random, network = np.random.default_rng(1), Regressor(2, (4, 3))
    setting = Scenario(page="regression")
    start = regression.untrained_start(random.normal(0.1, 0.5, (1, 2, network.size)))
    x, y = random.normal(size=(samples, 2)), scale * random.normal(size=samples)

    def loss(weights, x, y):
        predicted = outputs(network.widths, weights, x, lambda x: anp.maximum(x, 0))[:, 0]
        return anp.mean((predicted - y) ** 2) / 2 + np.log(2 * np.pi) / 2

    value, gradient = regression.task_gradient(network, start, x, y, setting)
    expected = value_and_grad(query_loss)(start[0], loss, x, y, support, setting)
    assert value == pytest.approx(expected[0])
    assert gradient == pytest.approx(expected[1])
    assert np.count_nonzero(gradient) > 10
