from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from metabounds.core import figure, table
from metabounds.core.problems.bernoulli.counts import total_entropy
from metabounds.core.problems.bernoulli.information import selection_leak, task_leaks
from metabounds.core.problems.bernoulli.priors import learned_kl_task
from metabounds.core.problems.bernoulli.selection_entropy import selection_entropy
from metabounds.core.scenario import Scenario
from metabounds.core.support.memo import Memo, clear_caches
from metabounds.core.topics.lookup import workload

TERMS = (total_entropy, task_leaks, selection_leak, selection_entropy, learned_kl_task)
SMALL = Scenario(n=20, m=10, sweep="n=1:30", prior="learned")


def computations():
    return [term.computed for term in TERMS]


def test_moving_delta_the_constants_or_a_kl_value_recomputes_nothing():
    figure(SMALL)
    before = computations()
    for name in ("c1", "c2", "kl_env", "kl_task"):
        figure(SMALL.replace(delta=0.001, **{name: 3}))
    assert computations() == before
    figure(SMALL.replace(m=11, alpha=0.123))
    assert all(after > earlier for after, earlier in zip(computations(), before, strict=True))


def test_a_point_does_not_depend_on_the_sweep_the_cache_or_the_seed():
    swept = table(SMALL).set_index("n").loc[30]
    clear_caches()
    assert table(SMALL.replace(sweep=None, n=30, seed=7)).set_index("n").loc[30].equals(swept)


def test_simultaneous_requests_compute_once():
    clear_caches()
    before, together = selection_entropy.computed, Barrier(6)

    def request(_):
        together.wait()
        return table(Scenario(n=900))["cmi"][0]

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(request, range(6)))) == 1
    assert selection_entropy.computed == before + 1


def test_the_cache_drops_the_least_recently_used_and_keeps_no_failure():
    inverse = Memo(lambda x: 1 / x, size=2)
    for x in (1, 2, 1, 4):
        inverse(x)
    assert [inverse.holds(x) for x in (1, 2, 4)] == [True, False, True]
    with pytest.raises(ZeroDivisionError):
        inverse(0)
    assert not inverse.holds(0)


def test_a_workload_is_what_the_figure_needs():
    clear_caches()
    assert list(workload(SMALL).run())[-1] == 1
    before = computations()[1:]
    figure(SMALL)
    assert computations()[1:] == before
    assert not workload(SMALL).computations


def test_the_estimate_tells_light_work_from_heavy():
    clear_caches()
    heavy = Scenario(n=10_000, m=1000, probs=[1, 1e-5, 1], means=[0, 0.5, 1])
    assert workload(Scenario()).seconds() < 5 < workload(heavy).seconds()
