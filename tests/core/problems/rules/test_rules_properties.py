import itertools

import mpmath
import numpy as np
import pytest
from scipy import stats

from metabounds.core import BOUNDS
from metabounds.core.analysis.coverage import coverage
from metabounds.core.analysis.evaluation import evaluate, points_of
from metabounds.core.problems.rules.learner import hardest_flaw
from metabounds.core.problems.rules.search import Elimination, expectation
from metabounds.core.scenario import Scenario, posed_problem

EVERY_BOUND = Scenario(problem="rules", bounds=list(BOUNDS))
NAMES = ("families", "rules", "flaw", "n", "m")
NEVER = {"cmi", "itmi_cgf", "itmi_centred", "holdout_variance"}


def corners():
    counts, flaws = (1, 2, 50, 10**6), (0, 1e-300, 1e-12, 1e-4, 0.05, 0.5, 1 - 1e-9, 1)
    return np.array(
        list(itertools.product(counts, counts, flaws, (1, 18, 10**4), (1, 2, 60, 1000)))
    )


def inside():
    rng = np.random.default_rng(0)
    points = np.exp(rng.random((1500, 5)) * np.log([1e6, 1e6, 1e-4, 1e4, 1e3]))
    return np.where(np.array(NAMES) == "flaw", points, points.round())


@pytest.mark.parametrize("points", [corners, inside])
def test_no_bound_is_below_the_truth_however_small_that_is(points):
    results = evaluate(EVERY_BOUND, **dict(zip(NAMES, points().T, strict=True)))
    truth, flaw = results.truth.total, results.values["flaw"]
    assert np.all((truth >= 0) & (truth <= flaw * (1 + 1e-15)))
    assert not truth[(flaw == 0) | (flaw == 1)].any()
    for id, parts in results.bounds.items():
        applies = ~np.isnan(parts.total)
        if id in NEVER:
            assert not applies.any(), id
        else:
            assert applies[(results.inputs.n > 1) & (results.inputs.m > 1)].all(), id
            assert np.all(parts.total[applies] >= truth[applies] * (1 - 1e-9) - 1e-300), id


@pytest.mark.parametrize("candidates", [2, 3, 1000, 10**12])
@pytest.mark.parametrize("rivals_left", [1e-200, 1e-17, 1e-5, 0.0099, 0.0101, 0.9])
def test_a_wrong_pick_keeps_its_digits(candidates, rivals_left):
    log_pass = np.log(rivals_left / (candidates - 1))
    [found] = Elimination(*np.array([[candidates], [log_pass], [1]])).wrong()
    with mpmath.workdps(600):
        chance = mpmath.exp(float(log_pass))
        expected = float(1 - (1 - (1 - chance) ** candidates) / (candidates * chance))
    assert found == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("trials, chance", [(150, 0.5), (10**6, 4e-5), (10**6, 0.3), (900, 0.95)])
def test_skipping_counts_of_a_wide_law_changes_no_mean(trials, chance):
    counts = np.arange(trials + 1)
    expected = stats.binom.pmf(counts, trials, chance) @ np.log1p(counts)
    [found] = expectation(lambda k, _: np.log1p(k), np.array([trials]), np.log([chance]))
    assert found == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    "values",
    [
        (10**6, 100, 0.05, 18, 100),
        (10**6, 10**6, 0.5, 10_000, 1),
        (1000, 10**6, 0.5, 3, 2),
        (1000, 1000, 0.1, 10_000, 50),
    ],
)
def test_the_draws_average_to_the_formulas_and_no_bound_with_a_delta_fails(values):
    setting = dict(zip(NAMES, values, strict=True))
    scenario = Scenario(page="coverage", problem="rules", draws=2000, **setting)
    found, exact = coverage(scenario), evaluate(scenario)
    for name, mean in (exact.values | {"true_loss": exact.truth.total}).items():
        if (sample := getattr(found.draws, name, None)) is not None:
            assert abs(sample.mean() - mean[0]) <= 4 * sample.std() / 2000**0.5 + 1e-12, name
    assert not found.rate(found.bounds["kl_inverted"]).failures


def test_tallied_tasks_vary_as_much_as_single_ones():
    scenario = Scenario(page="coverage", problem="rules", families=1, rules=10**6, flaw=0.5, m=1)
    one, many = (coverage(scenario.replace(n=n)).draws.kl_task for n in (1, 400))
    assert one.std() / many.std() == pytest.approx(20, rel=0.04)


def test_a_tiny_true_loss_still_exceeds_a_training_loss_of_0():
    found = coverage(Scenario(page="coverage", problem="rules", flaw=0.5, draws=10))
    assert 0 < found.draws.true_loss.max() < 1e-17
    assert found.rate(found.draws.train_loss).failures == 10


@pytest.mark.parametrize(
    "families, rules, n", list(itertools.product((1, 3, 1000), (1, 1000, 10**6), (1, 30, 10_000)))
)
def test_no_flaw_is_harder_than_the_hardest(families, rules, n):
    scenario = Scenario(problem="rules", families=families, rules=rules, n=n, bounds="")
    problem, flaws = posed_problem(scenario), np.geomspace(1e-4, 1, 4000)
    for m in (1, 50, 1000):
        hardest = hardest_flaw(points_of(scenario, m=m))
        losses = problem.truth(points_of(scenario, m=m, flaw=np.r_[hardest, flaws])).total
        assert losses[0] >= losses.max() * (1 - 1e-9)
