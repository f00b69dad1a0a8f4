"""Drawn training sets, and how often the bounds fail on them."""

import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import stats
from support import ROOT

from metabounds.core import table
from metabounds.core.analysis.coverage import Rate, coverage
from metabounds.core.problems.bernoulli.parameters import FAILING_ON_SOME_DRAWS
from metabounds.core.scenario import Scenario

COVERAGE = Scenario(page="coverage")


@pytest.mark.parametrize("prior", ["uniform", "learned", "oracle"])
@pytest.mark.parametrize(
    "given", [{"n": 7, "m": 4, "alpha": 0.3}, {"n": 1, "m": 1}, {"alpha": 0}], ids=str
)
def test_the_means_are_the_closed_forms(prior, given):
    draws = coverage(COVERAGE.replace(prior=prior, bounds=(), **given)).draws
    expected = table(Scenario(prior=prior, bounds=(), **given)).iloc[0]
    for name in ("true_loss", "train_loss", "kl_env", "kl_task"):
        values = getattr(draws, name)
        assert abs(values.mean() - expected[name]) <= 4 * values.std() / 100 + 1e-12, name


def test_a_draws_bound_is_the_formula_at_its_own_numbers():
    found = coverage(COVERAGE.replace(prior="oracle", draws=3, bounds="kl,catoni"))
    for place in range(3):
        own = {
            name: getattr(found.draws, name)[place] for name in ("train_loss", "kl_env", "kl_task")
        }
        row = table(Scenario(page="formulas", **own)).iloc[0]
        assert [found.bounds[id][place] for id in ("kl", "catoni")] == pytest.approx(
            [row["kl"], row["catoni"]]
        )


@pytest.mark.parametrize("failures, draws", [(0, 1), (1, 1), (0, 100), (7, 100), (10_000, 10_000)])
def test_the_interval_is_clopper_and_pearsons(failures, draws):
    expected = stats.binomtest(failures, draws).proportion_ci(0.95, "exact")
    assert Rate(failures, draws).interval == pytest.approx(tuple(expected))


def test_information_bounds_hold_on_average_alone():
    found = coverage(COVERAGE.replace(**FAILING_ON_SOME_DRAWS.values))
    for id in ("mi", "itmi", "cmi"):
        low, high = found.rate(found.bounds[id]).interval
        assert 0.05 < low < 0.1 < high  # the rare task's probability
        assert np.mean(found.bounds[id] - found.draws.true_loss) > 0
    assert found.rate(found.bounds["kl"]).failures == 0
    assert found.rate(found.draws.train_loss).share == 1


@pytest.mark.slow
def test_an_invalid_bound_is_caught():
    code = """
from metabounds.core import Scenario, add_bound
from metabounds.core.topics.lookup import view_of
add_bound("hopeful", lambda x: (0.1 / x.n, 0.1 / x.m), "Hopeful")
scenario = Scenario(page="coverage", bounds="kl,hopeful")
print(view_of(scenario).takeaway(scenario), view_of(scenario).draw(scenario).key)
"""
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert re.search(
        r"Hopeful \(claimed\) fails on [\d,]+ of [\d,]+ training sets, more often than δ", said
    )
    assert "Claimed by its author" in said


def test_the_seed_decides_the_draws():
    first, other = (
        coverage(COVERAGE.replace(draws=5, bounds=(), seed=seed)).draws for seed in (1, 2)
    )
    again = coverage(COVERAGE.replace(draws=5, bounds="kl", seed=1)).draws
    assert first.train_loss.tolist() == again.train_loss.tolist() != other.train_loss.tolist()


def test_memory_stays_bounded_at_the_limits():
    tracemalloc.start()
    coverage(COVERAGE.replace(n=10_000, m=1000, draws=3000, bounds="kl"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # the tasks' counts alone would take 240 MB
