"""Bounds from each task's score on samples that its base learner did not see.

For a fixed hyperparameter the n scores are independent, so only the environment's KL value is
paid. `docs/holdout.md` has the derivations.

The catalogue's hold-out bounds.
"""

from functools import partial

import numpy as np

from ..figures.style import Style
from ..support.arrays import Floats
from . import sources
from .binary_kl import kl_inverse
from .bound import HOLDOUT, Bound, Guarantee, scores_in_the_way
from .quantities import TEST_LOSS_TERM, TEST_VARIANCE_TERM, Inputs, Parts
from .templates import Quantity


def holdout_kl(x: Inputs) -> Parts:
    """The PAC-Bayes-kl inequality, with a task in place of a sample."""
    mean, cost = x.terms[TEST_LOSS_TERM].environment, _cost(x)
    return _parts(x, mean, _inverse(mean, cost), {"cost": cost})


def holdout_variance(x: Inputs) -> Parts:
    """Jang et al.'s Theorem 1 for the worst scores of this mean and variance: `low`, or else 1."""
    mean, cost = x.terms[TEST_LOSS_TERM].environment, _cost(x)
    rest = 1 - mean
    # Only rounding can take the variance of scores in [0, 1] out of this range.
    variance = np.clip(x.terms[TEST_VARIANCE_TERM].environment, 0, mean * rest)
    rest = np.where(rest == 0, 1.0, rest)  # every score is then 1, and so is `low`
    low = np.maximum(mean - variance / rest, 0)
    share = variance / (variance + rest**2)
    total = np.minimum(low + (1 - low) * _inverse(share, cost), 1)
    named = {"cost": cost, "test_variance": variance, "low": low, "share": share}
    return _parts(x, mean, total, named)


def _cost(x: Inputs) -> Floats:
    return (x.kl_env + x.log_over_delta(2 * np.sqrt(x.n))) / x.n


def _inverse(p: Floats, cost: Floats) -> Floats:
    """`kl_inverse`, or NaN where there is no score."""
    missing = np.isnan(p)
    return np.where(missing, np.nan, kl_inverse(np.where(missing, 0, np.clip(p, 0, 1)), cost))


def _parts(x: Inputs, mean: Floats, total: Floats, named: dict[str, Floats]) -> Parts:
    named = named | {"test_loss": mean}
    return Parts(x.train_loss, total - mean, mean - x.train_loss, named, exact_total=total)


_DIFFERENCE = (
    "Unlike the others, it does not start from the training loss. It scores each task on samples "
    "that the base learner did not see, so it pays no task-level KL value, and keeps closing in "
    "as n grows at a fixed m."
)
_MEAN = Quantity(r"\bar x", r"\text{the mean of the tasks' hold-out scores}")
_COST = Quantity("c", r"\frac{<kl_env> + \ln(2 * \sqrt{<n>}/<delta>)}{<n>}")

_from_scores = partial(
    Bound,
    guarantee=Guarantee.PROBABILITY,
    family=HOLDOUT,
    is_derived=True,
    conditions="The loss lies in [0, 1], tasks and samples are independent, and the hyper-prior "
    "is fixed before the data are seen. Each task's score leaves out one sample at a time, so m "
    "is 2 or more.",
    held_back_by=scores_in_the_way,
)

HOLDOUT_KL = _from_scores(
    id="holdout_kl",
    label="Hold-out kl",
    function=holdout_kl,
    style=Style("#23359B", (7.5, 3.5)),
    source=sources.GUAN_LU,
    result="Theorem 2.2",
    latex=r"\mathrm{kl}^{-1}\left(<test_loss>,\; <cost>\right)",
    where={"test_loss": _MEAN, "cost": _COST},
    caveat=_DIFFERENCE,
    saves="Pays no task-level KL value: it measures that level, by scoring each task on samples "
    "that its base learner did not see.",
    requires=(TEST_LOSS_TERM,),
)
HOLDOUT_VARIANCE = _from_scores(
    id="holdout_variance",
    label="Hold-out variance",
    function=holdout_variance,
    style=Style("#1E7D14", (7, 1)),
    source=sources.JANG_ET_AL,
    result="Theorem 1",
    latex=r"<low> + (1 - <low>) * \mathrm{kl}^{-1}\left(<share>,\; <cost>\right)",
    where={
        "test_loss": _MEAN,
        "test_variance": Quantity(r"\sigma^2", r"\text{their variance}"),
        "low": Quantity("x_0", r"<test_loss> - \frac{<test_variance>}{1 - <test_loss>}"),
        "share": Quantity("p", r"\frac{<test_variance>}{<test_variance> + (1 - <test_loss>)^2}"),
        "cost": _COST,
    },
    caveat=f"{_DIFFERENCE} It also gains from scores that vary little between tasks.",
    saves="Scores each task on unseen samples, and so pays no task-level KL value. It also stops "
    "assuming that the scores vary as much as 0s and 1s.",
    requires=(TEST_LOSS_TERM, TEST_VARIANCE_TERM),
)
