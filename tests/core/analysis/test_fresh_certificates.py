"""The certificates from fresh tasks: their data, their formulas, and that they hold."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special

from metabounds.core.analysis.fresh_certificates import (
    holdout_certificate,
    meta_certificate,
    unseen_certificate,
)
from metabounds.core.learning.classification import scoring
from metabounds.core.learning.classification.adaptation import learn_from_prior, learn_plainly
from metabounds.core.learning.classification.certificates import error_rate
from metabounds.core.learning.classification.maml import learn_by_maml, meta_train_maml
from metabounds.core.learning.classification.meta_training import (
    OBJECTIVES,
    meta_train,
    network_of,
    untrained_prior,
)
from metabounds.core.learning.classification.network import Posteriors
from metabounds.core.learning.classification.scoring import FreshScores, score_fresh_tasks
from metabounds.core.learning.classification.tasks import Tasks, fresh_tasks, training_tasks
from metabounds.core.readers.images import shipped_pools
from metabounds.core.scenario import Scenario
from metabounds.core.topics.classification.words import CHANCE

pytestmark = pytest.mark.slow

POOLS = shipped_pools()
SMALL = Scenario(
    page="classification", n=8, m=300, side=7, hidden=16, steps=150, test_m=40, adapt_steps=6,
    kl_weights="5,1", error_draws=5000, fresh_tasks=40, seed=77,
)  # fmt: skip


def trained_prior(setting, tasks):
    network = network_of(setting)
    posteriors = Posteriors.at(untrained_prior(network, setting), len(tasks))
    list(meta_train(network, posteriors, tasks, OBJECTIVES["catoni"], setting))
    return posteriors.prior


def scores_of(learn, prior, setting, threads=1):
    groups = score_fresh_tasks(learn, network_of(setting), prior, POOLS, setting, threads)
    return FreshScores.joined(list(groups))


def certificates(scores, setting):
    count, delta = len(scores), setting.delta
    meta = meta_certificate(scores, count, setting.test_m, delta)
    return np.array([meta, holdout_certificate(scores, count, delta)])


def errors_on_other_tasks(learn, prior, setting):
    """On the whole adaptation pool and the whole test pool, over ten times as many tasks."""
    other = setting.replace(seed=setting.seed + 1, fresh_tasks=10 * setting.fresh_tasks)
    network, random = network_of(other), np.random.default_rng(0)
    (group,) = fresh_tasks(POOLS, other, other.fresh_tasks)
    weights = learn(network, prior, group.samples, other, random).weights
    whole = (group.samples.on_all_of(pool, other.side) for pool in (POOLS.adaptation, POOLS.test))
    return np.array([error_rate(network, weights, tasks, 1, random).rate for tasks in whole])


def images_of(tasks):
    return {image.tobytes() for image in tasks.pixels[tasks.rows.ravel()]}


def images_shared_with_meta_training(pools):
    setting = SMALL.replace(side=28, m=3000, n=1, test_m=200)
    (group,) = fresh_tasks(pools, setting, setting.fresh_tasks)
    used = set.union(*map(images_of, vars(group).values()))
    assert len(used) > 1900
    return used & images_of(training_tasks(pools, setting))


def test_fresh_tasks_share_no_image_with_meta_training():
    assert not images_shared_with_meta_training(POOLS)
    leaky = replace(POOLS, adaptation=POOLS.meta_training[:1000])
    assert len(images_shared_with_meta_training(leaky)) > 900


def test_a_copy_within_the_test_pool_is_found():
    assert not POOLS.has_copies()
    assert replace(POOLS, test=POOLS.test[np.r_[0:1000, 5]]).has_copies()


def test_each_fresh_task_draws_its_own_swaps_and_images_with_replacement():
    setting = SMALL.replace(side=14, test_m=200)
    (group,) = fresh_tasks(POOLS, setting, 40)
    assert not images_of(group.samples) & images_of(group.from_test_pool)
    orders = np.vstack([group.samples.orders, training_tasks(POOLS, setting).orders])
    assert len(np.unique(orders, axis=0)) == 48
    rows = group.samples.rows
    assert len(np.unique(rows, axis=0)) == 40
    assert np.mean([len(set(x)) for x in rows]) == pytest.approx(1000 * (1 - 0.999**200), abs=2)
    assert np.array_equal(np.vstack([x.samples.rows for x in fresh_tasks(POOLS, setting, 7)]), rows)


@pytest.mark.parametrize("method", ["catoni", "plain", "maml"])
def test_each_certificate_lies_above_the_error_on_many_more_tasks(method):
    network, tasks = network_of(SMALL), training_tasks(POOLS, SMALL)
    prior = trained_prior(SMALL, tasks) if method == "catoni" else untrained_prior(network, SMALL)
    if method == "maml":
        list(meta_train_maml(network, prior, tasks, SMALL))
    learn = {"catoni": learn_from_prior, "plain": learn_plainly, "maml": learn_by_maml}[method]
    frozen = prior.mean.copy(), prior.log_variance.copy()
    scores, errors = scores_of(learn, prior, SMALL), errors_on_other_tasks(learn, prior, SMALL)
    assert np.array_equal(frozen, (prior.mean, prior.log_variance))
    meta, holdout = certificates(scores, SMALL)
    assert errors[1] < holdout < errors[1] + 0.15
    assert errors[0] < meta < CHANCE if method == "catoni" else math.isnan(meta)
    reported = scores.adaptation_pool_error.mean(), scores.test_pool_error.mean()
    assert reported == pytest.approx(errors, abs=0.03)


def test_scoring_on_the_training_samples_is_caught(monkeypatch):
    def leaky(*arguments):
        return (replace(x, from_test_pool=x.samples) for x in fresh_tasks(*arguments))

    monkeypatch.setattr(scoring, "fresh_tasks", leaky)
    prior = untrained_prior(network_of(SMALL), SMALL)
    holdout = certificates(scores_of(learn_plainly, prior, SMALL), SMALL)[1]
    assert holdout < errors_on_other_tasks(learn_plainly, prior, SMALL)[1]


def test_a_prior_that_was_trained_on_the_fresh_tasks_is_caught():
    setting = SMALL.replace(n=40, m=3, test_m=3, swaps=1000, hidden=32, kl_weights="5")
    (group,) = fresh_tasks(POOLS, setting, 40)
    prior = trained_prior(setting, group.samples)
    meta = certificates(scores_of(learn_from_prior, prior, setting), setting)[0]
    assert meta < errors_on_other_tasks(learn_from_prior, prior, setting)[0]


@pytest.mark.parametrize("learn", [learn_from_prior, learn_plainly, learn_by_maml])
def test_a_task_is_learned_without_regard_to_the_rest_of_its_group(learn):
    setting = SMALL.replace(fresh_tasks=3, test_m=120)
    network, (group,) = network_of(setting), fresh_tasks(POOLS, setting, 3)
    tasks, prior = group.samples, untrained_prior(network, setting)
    changed = Tasks(tasks.pixels, tasks.labels, tasks.orders[[0, 2, 2]], tasks.rows[[0, 2, 2]])
    first, second = (
        learn(network, prior, x, setting, np.random.default_rng(0)).weights.mean
        for x in (tasks, changed)
    )
    assert np.array_equal(first[0], second[0])
    assert not np.allclose(first[1], second[1])


def test_threads_change_no_score(monkeypatch):
    monkeypatch.setattr(scoring, "_NUMBERS_IN_A_GROUP", 10_000)
    setting = SMALL.replace(fresh_tasks=14)
    prior = untrained_prior(network_of(setting), setting)
    alone, together = (scores_of(learn_from_prior, prior, setting, threads) for threads in (1, 3))
    assert len(alone) == 14
    np.testing.assert_equal(vars(alone), vars(together))


def test_the_kl_value_is_that_of_the_weights_that_predict():
    network, (group,) = network_of(SMALL), fresh_tasks(POOLS, SMALL, 40)
    prior = untrained_prior(network, SMALL)
    learned = learn_from_prior(network, prior, group.samples, SMALL, np.random.default_rng(0))
    assert np.all(learned.weights.variance == np.exp(prior.log_variance))
    by_hand = np.square(learned.weights.mean - prior.mean).sum(axis=1) * math.exp(5) / 2
    assert learned.kls == pytest.approx(by_hand, rel=1e-5)
    assert learned.kls.min() > 0


def test_both_certificates_by_hand():
    def inverse(p, c):
        excess = lambda q: special.rel_entr([p, 1 - p], [q, 1 - q]).sum() - c  # noqa: E731
        return optimize.brentq(excess, p, 1 - 1e-12, xtol=1e-14)

    # Only the first 200 tasks count, and no error on the adaptation pool does.
    test, train, kl = (np.r_[np.tile(x, 100), 1] for x in ((0.1, 0.2), (0.1, 0.146), (2, 2.9)))
    scores = FreshScores(np.full(201, np.nan), test, train, kl, draws=400)
    upper = inverse(0.123, math.log(1 / 0.01) / 80_000)
    within = inverse(upper, (200 * 2.45 + math.log(4 * 200 / 0.09)) / 40_000)
    across = inverse(within, math.log(4 * 200**0.5 / 0.09) / 200)
    assert meta_certificate(scores, 200, 200, 0.1) == pytest.approx(across, rel=1e-9)
    low, share = 0.15 - 0.0025 / 0.85, 0.0025 / (0.0025 + 0.85**2)
    expected = low + (1 - low) * inverse(share, math.log(2 * 200**0.5 / 0.1) / 200)
    assert holdout_certificate(scores, 200, 0.1) == pytest.approx(expected, rel=1e-9)


def scores_on_test_pool(errors):
    unused = np.full(len(errors), np.nan)
    return FreshScores(unused, errors, unused, unused, draws=1)


def test_the_certificate_for_unseen_images_by_hand():
    errors = np.tile((0.1, 0.2), 100)
    stakes = np.geomspace(math.sqrt(math.log(20) / 400), 1, 16)[:, None]

    def wealth(mean):
        return np.prod(1 - stakes + stakes * (1 - errors) / (1 - mean), axis=1).mean()

    on_pool = optimize.brentq(lambda mean: wealth(mean) - 20, 0.1, 0.5, xtol=1e-14)
    found = unseen_certificate(scores_on_test_pool(np.r_[errors, 1]), 200, 700, 0.1)
    divergence = special.rel_entr([on_pool, 1 - on_pool], [found, 1 - found]).sum()
    assert found > on_pool
    assert divergence == pytest.approx(math.log(20) / 700, rel=1e-8)


@pytest.mark.parametrize("is_stratified", [False, True])
def test_only_the_certificate_for_unseen_images_holds_beyond_a_small_pool(is_stratified):
    """An image is always or never misread, which makes a pool's error vary most."""
    random, class_errors, trials = np.random.default_rng(0), np.linspace(0.05, 0.35, 10), 100
    unseen, holdout = [], []
    for _ in range(trials):
        labels = np.arange(100) % 10 if is_stratified else random.integers(10, size=100)
        pool_error = np.mean(random.random(100) < class_errors[labels])
        scores = scores_on_test_pool(random.binomial(500, pool_error, 500) / 500)
        unseen.append(unseen_certificate(scores, 500, 100, 0.1))
        holdout.append(holdout_certificate(scores, 500, 0.1))
    unseen_failures, holdout_failures = np.sum(np.array([unseen, holdout]) < 0.2, axis=1)
    assert unseen_failures <= 0.1 * trials < holdout_failures


@pytest.mark.parametrize(("error_draws", "each"), [(1, 40), (5000, 160)])
def test_all_tasks_together_give_the_draws_that_are_asked_for(error_draws, each):
    setting = SMALL.replace(error_draws=error_draws, adapt_steps=0, kl_weights="1")
    prior = untrained_prior(network_of(setting), setting)
    assert scores_of(learn_from_prior, prior, setting).draws == each
