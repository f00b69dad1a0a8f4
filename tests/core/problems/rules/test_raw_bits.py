"""The formulas against the learner itself, on every data set and on drawn ones."""

import itertools

import numpy as np
import pytest
from scipy import special, stats

from metabounds.core.analysis.coverage import coverage
from metabounds.core.analysis.evaluation import evaluate, points_of
from metabounds.core.bounds.quantities import ITMI_TERM, MI_TERM, TEST_LOSS_TERM
from metabounds.core.scenario import Scenario, posed_problem

NAMES = ("families", "rules", "flaw", "n", "m")


def computed(scenario):
    found = evaluate(scenario.replace(bounds="mi,itmi,holdout_kl"))
    terms = found.inputs.terms
    values = {
        "true_loss": found.truth.total,
        "environment_gap": found.truth.environment,
        "alone_loss": posed_problem(scenario).alone_loss(points_of(scenario)),
        "kl_env": found.inputs.kl_env,
        "kl_task": found.inputs.kl_task,
        "test_loss": terms[TEST_LOSS_TERM].environment,
        "mi_env": terms[MI_TERM].environment,
        "mi_task": terms[MI_TERM].task,
        "itmi_env": terms[ITMI_TERM].environment,
        "itmi_task": terms[ITMI_TERM].task,
    }
    return {name: value.item() for name, value in values.items()}


def evenly(allowed):
    """Along the last axis: even among what is allowed, or among all if nothing is."""
    allowed = allowed | ~allowed.any(axis=-1, keepdims=True)
    return allowed / allowed.sum(axis=-1, keepdims=True)


def rule_posterior(errors):
    """`errors` ends in the axes rule and sample."""
    return evenly(~errors.any(axis=-1))


def kl_from_uniform(posterior):
    return special.rel_entr(posterior, 1 / posterior.shape[-1]).sum(axis=-1)


def leave_one_out(errors):
    scores = [
        (rule_posterior(np.delete(errors, j, axis=-1)) * errors[..., j]).sum(axis=-1)
        for j in range(errors.shape[-1])
    ]
    return np.mean(scores, axis=0)


def information(chances, posteriors, groups):
    """Between the pick and the group that the data fall in."""
    joint = np.zeros((groups.max() + 1, posteriors.shape[1]))
    np.add.at(joint, groups, chances[:, None] * posteriors)
    return special.rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


def enumerated(families, rules, flaw, n, m):
    """Family 0 is the hidden one. Rules are alike, so each task's own is rule 0."""
    bits = np.array(list(itertools.product([False, True], repeat=(families * rules - 1) * m)))
    chances = np.where(bits, flaw, 1 - flaw).prod(axis=1)
    errors = np.hstack([np.zeros((len(bits), m), bool), bits]).reshape(-1, families, rules, m)
    risks = np.r_[0, np.full(families * rules - 1, flaw)].reshape(families, rules)
    posterior, fits = rule_posterior(errors), (~errors.any(axis=-1)).any(axis=-1)

    sets = np.array(list(itertools.product(range(len(bits)), repeat=n)))
    set_chances, hyper = chances[sets].prod(axis=1), evenly(fits[sets].all(axis=1))
    picked = set_chances @ hyper
    first_sample = np.unique(errors[..., 0].reshape(len(bits), -1), axis=0, return_inverse=True)[1]

    def on_a_new_task(values):
        return chances @ values @ picked

    def on_training_tasks(values):
        return set_chances @ (hyper * values[sets].mean(axis=1)).sum(axis=1)

    def given_the_family(groups):
        return picked @ [information(chances, posterior[:, u], groups) for u in range(families)]

    own_loss = (posterior * errors.mean(axis=-1)).sum(axis=-1)
    assert on_training_tasks(own_loss) == 0
    return {
        "true_loss": on_a_new_task((posterior * risks).sum(axis=-1)),
        "environment_gap": on_a_new_task(own_loss),
        "alone_loss": chances @ rule_posterior(errors.reshape(len(bits), -1, m)) @ risks.ravel(),
        "kl_env": set_chances @ kl_from_uniform(hyper),
        "kl_task": on_training_tasks(kl_from_uniform(posterior)),
        "test_loss": on_training_tasks(leave_one_out(errors)) if m > 1 else np.nan,
        "mi_env": information(set_chances, hyper, np.arange(len(sets))),
        "mi_task": given_the_family(np.arange(len(bits))),
        "itmi_env": information(set_chances, hyper, sets[:, 0]),
        "itmi_task": given_the_family(first_sample.ravel()),
    }


@pytest.mark.parametrize(
    "values",
    [
        *((2, 2, flaw, 2, 2) for flaw in (0, 0.3, 0.95, 1)),
        *((3, 1, 0.4, 3, 2), (1, 4, 0.2, 1, 3), (2, 3, 0.35, 1, 2), (3, 2, 0.6, 2, 1)),
    ],
)
def test_against_every_data_set(values):
    scenario = Scenario(problem="rules", **dict(zip(NAMES, values, strict=True)))
    assert computed(scenario) == pytest.approx(enumerated(*values), abs=1e-12, nan_ok=True)


def run_the_learner(families, rules, flaw, n, m, draws):
    """It draws its picks, and is tested on one fresh sample of task n, which is the new one."""
    rng, each = np.random.default_rng(1), np.arange(draws)
    errors = rng.random((draws, n + 1, families, rules, m + 1), dtype=np.float32) < flaw
    hidden, own = rng.integers(families, size=draws), rng.integers(rules, size=(draws, n + 1))
    errors[each[:, None], np.arange(n + 1), hidden[:, None], own] = False
    training = errors[:, :n, ..., :m]

    def pick(posterior):
        return (posterior * rng.random(posterior.shape)).argmax(axis=-1)

    hyper = evenly((~training.any(axis=-1)).any(axis=-1).all(axis=1))
    family = pick(hyper)
    rule = pick(rule_posterior(errors[each, n, family, :, :m]))
    return {
        "true_loss": errors[each, n, family, rule, m],
        "kl_env": kl_from_uniform(hyper),
        "kl_task": (hyper * kl_from_uniform(rule_posterior(training)).mean(axis=1)).sum(axis=1),
        "test_loss": leave_one_out(training[each, :, family]).mean(axis=1),
    }


def test_against_runs_of_the_learner():
    values, draws = (8, 4, 0.35, 3, 4), 10_000
    scenario = Scenario(page="coverage", problem="rules", **dict(zip(NAMES, values, strict=True)))
    runs, exact, drawn = (
        run_the_learner(*values, draws),
        computed(scenario),
        coverage(scenario).draws,
    )
    for name, sample in runs.items():
        assert abs(sample.mean() - exact[name]) < 4 * sample.std() / draws**0.5, name
    for name in ("kl_env", "kl_task"):  # the shortcut's draws have the same law
        samples = runs[name].round(9), getattr(drawn, name).round(9)
        assert stats.ks_2samp(*samples, method="asymp").pvalue > 0.001, name
