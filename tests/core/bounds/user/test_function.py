"""A user's Python function gives each point the value that it has alone."""

import itertools
import math

import numpy as np
import pytest
from scipy import special

from metabounds.core import BOUNDS, InputError, Scenario, add_bound, check, kl_inverse, table
from metabounds.core.analysis.coverage import coverage
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.scenario import Scenario as Strict

pytestmark = pytest.mark.usefixtures("scratch_registry")
SIZES = [2, 50, 9000]


def values(function, **setting):
    add_bound("mine", function)
    return list(table(Scenario(bounds="mine", m=10, sweep="n=2,50,9000", **setting))["mine"])


def swallowing(x):
    try:
        return 1 / x.n.max()
    except Exception:
        return 0 * x.n


def masked(x):
    found = np.zeros(len(x.n))
    found[x.n > 10] = 1
    return found


@pytest.mark.parametrize(
    "function, expected",
    [
        (lambda x: np.max(1 / x.n), lambda n: 1 / n),
        (lambda x: np.min([1 / x.n, 1 / x.m]), lambda n: min(1 / n, 0.1)),
        (lambda x: np.mean(x.n) / x.m, lambda n: n / 10),
        (lambda x: np.cumsum(x.n), lambda n: n),
        (lambda x: x.n[0] + 0 * x.n, lambda n: n),
        (lambda x: np.ones(len(x.n)) / len(x.n), lambda n: 1),
        # These two mix only beyond the trial's points, and only in the ninth digit.
        (lambda x: np.where(np.any(x.n > 5000), 1, 1 / x.n), lambda n: 1 if n > 5000 else 1 / n),
        (lambda x: 1 + 1e-12 * np.sum(x.n), lambda n: 1 + 1e-12 * n),
        (swallowing, lambda n: 1 / n),
        (masked, lambda n: float(n > 10)),
        (lambda x: [1 / n for n in x.n], lambda n: 1 / n),
        (lambda x: min(0.5, math.sqrt(1 / x.n)), lambda n: min(0.5, n**-0.5)),
        (lambda x: 1 if x.n < 10 else 1 / x.n, lambda n: 1 if n < 10 else 1 / n),
        (lambda x: math.comb(x.n, 2) + sum(range(x.m)), lambda n: n * (n - 1) / 2 + 45),
        (lambda x: x.n * np.random.default_rng(0).permutation(x.n.size), lambda n: 0),
    ],
)
def test_each_point_has_the_value_that_it_has_alone(function, expected):
    assert values(function) == pytest.approx([expected(n) for n in SIZES], rel=1e-14, abs=0)


def test_a_function_of_numbers_may_give_two_parts_or_none():
    add_bound("mine", lambda x: math.nan if x.n < 10 else (1 / x.n, 1 / x.m))
    found = table(Scenario(bounds="mine", m=10, sweep="n=2,50"), parts=True)
    assert list(found["mine_env_part"]) == pytest.approx([math.nan, 0.02], nan_ok=True)


def test_an_input_that_only_some_points_read_still_tells_them_apart():
    add_bound("mine", lambda x: x.c1 if x.n > 10 else 0)
    found = evaluate(Strict(bounds="mine"), n=[1, 1, 20, 20], c1=[2, 3, 4, 5])
    assert list(found.bounds["mine"].total) == [0, 0, 4, 5]


def test_each_draw_has_its_own_value():
    add_bound("mine", lambda x: np.max(x.train_loss) + 0.5)
    found = coverage(Scenario(page="coverage", bounds="mine", n=4, m=3, draws=300))
    assert np.ptp(found.draws.train_loss) > 0
    assert np.array_equal(found.bounds["mine"], found.draws.train_loss + 0.5)


def test_a_function_may_call_the_catalogues():
    expected = table(Scenario(bounds="kl", m=10, sweep="n=2,50,9000"))["kl"]
    assert values(lambda x: BOUNDS["kl"].at(x).total) == pytest.approx(list(expected), rel=1e-14)


def test_an_elementwise_function_is_not_called_for_each_point():
    calls = []

    def elementwise(x):
        calls.append(1)
        budget = x.log_over_delta(2) + special.gammaln(x.m)
        budget /= x.n
        return np.where(x.n > 3, kl_inverse(0.1, budget), np.clip(x.n, 0, 1))

    add_bound("mine", elementwise)
    calls.clear()
    found = table(Scenario(bounds="mine", m=2, sweep="n=1:400", points=50))
    assert len(calls) == 2
    expected = [float(kl_inverse(0.1, math.log(40) / n)) if n > 3 else 1 for n in found["n"]]
    assert list(found["mine"]) == pytest.approx(expected, rel=1e-12)


RNG, COUNT = np.random.default_rng(0), itertools.count()


@pytest.mark.parametrize(
    "function",
    [
        lambda x: RNG.random(np.shape(x.n)),
        lambda x: 1 / x.n + 1e-6 * RNG.random(),
        lambda x: (1 / x.n, RNG.integers(2)),
        lambda x: 1 / x.n + next(COUNT),
    ],
)
def test_a_random_function_is_refused(function):
    with pytest.raises(InputError, match="The bound mine is random"):
        add_bound("mine", function)
    assert "mine" not in BOUNDS


def test_a_function_that_is_random_only_beyond_the_trial_is_refused_there():
    add_bound("mine", lambda x: 1 + RNG.random() if x.m == 1 else 1)
    assert table(Scenario(bounds="mine"))["mine"][0] == 1
    with pytest.raises(InputError, match="is random"):
        table(Scenario(bounds="mine", sweep="m=1:50"))
    with pytest.raises(InputError, match="is random"):
        check("mine", problem="rules")
