"""The truth and the information terms against every raw bit, from the definitions."""

import math

import numpy as np
import pytest
from oracles import RawBits

from metabounds.core import table
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.bounds.catalogue import BOUNDS
from metabounds.core.bounds.quantities import CMI_TERM
from metabounds.core.scenario import Scenario

TINY = [
    ([0.3, 0.7], [0.2, 0.9], 1, 1, 0.5),
    ([0.3, 0.7], [0.2, 0.9], 2, 1, 0.5),
    ([0.3, 0.7], [0.2, 0.9], 1, 3, 0.25),
    ([0.3, 0.7], [0.2, 0.9], 2, 2, 0.2),
    ([0.3, 0.7], [0.2, 0.9], 3, 1, 0.4),
    ([0.3, 0.7], [0.2, 0.9], 2, 1, 0),
    ([0.3, 0.7], [0.2, 0.9], 1, 2, 1),
    ([0.2, 0.5, 0.3], [0, 0.6, 1], 1, 2, 0.5),
    ([1], [0.97], 2, 1, 0.37),
    ([0.999, 0.001], [0, 1], 2, 3, 0.5),
    ([0.0001, 0.9999], [0.5, 1], 1, 3, 0.5),
]


@pytest.fixture(scope="module", params=TINY, ids=str)
def case(request):
    setting = dict(zip(("probs", "means", "n", "m", "alpha"), request.param, strict=True))
    return RawBits(**setting), evaluate(Scenario(**setting))


def test_truth_and_its_levels(case):
    bits, results = case
    train, between, true = bits.train_loss(), bits.new_task_train_loss(), bits.true_loss()
    found = results.truth.train_loss, results.truth.environment, results.truth.task
    assert np.ravel(found) == pytest.approx([train, between - train, true - between], abs=1e-13)


@pytest.mark.parametrize("id", ["mi", "itmi"])
def test_mi_and_itmi_terms(case, id):
    bits, results = case
    environment, per_task = getattr(bits, f"{id}_terms")()
    terms = results.inputs.terms[BOUNDS[id].requires[0]]
    assert terms.environment[0] == pytest.approx(environment, abs=1e-12)
    assert terms.task[0] == pytest.approx(per_task, abs=1e-12)


@pytest.mark.slow
def test_cmi_terms(case):
    bits, results = case
    terms = results.inputs.terms[CMI_TERM]
    assert terms.task[0, 0] == pytest.approx(bits.cmi_task(), abs=1e-10)
    error = terms.environment_se[0]
    assert terms.environment[0] == pytest.approx(bits.cmi_environment(), abs=4 * error + 1e-12)
    assert error < 0.01 * terms.environment[0]


def test_a_rare_task_does_not_hide_from_cmi():
    row = table(Scenario(probs=[0.999, 0.001], means=[0, 1], n=1, m=5)).iloc[0]
    # The selection matters, by ln 2, only when the two tasks differ.
    gap = math.sqrt(2 * 2 * 0.999 * 0.001 * math.log(2))
    assert row["cmi"] - row["train_loss"] == pytest.approx(gap, rel=0.005)


def test_truth_against_a_simulation_of_the_learner():
    scenario, runs = Scenario(n=6, m=8, alpha=0.3), 100_000
    rng = np.random.default_rng(0)
    means = rng.choice(scenario.means, size=(runs, scenario.n + 1), p=scenario.probs)
    data = rng.random((runs, scenario.n + 1, scenario.m)) < means[..., None]
    u = data[:, :-1].mean(axis=(1, 2))
    w = scenario.alpha * data.mean(axis=2) + (1 - scenario.alpha) * u[:, None]
    fresh = rng.random((runs, 20)) < means[:, -1:]
    losses = {
        "train_loss": ((w[:, :-1, None] - data[:, :-1]) ** 2).mean(axis=(1, 2)),
        "true_loss": ((w[:, -1:] - fresh) ** 2).mean(axis=1),
    }
    row = table(scenario).iloc[0]
    for name, loss in losses.items():
        assert row[name] == pytest.approx(loss.mean(), abs=4 * loss.std() / math.sqrt(runs))
