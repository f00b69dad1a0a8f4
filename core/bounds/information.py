"""Bounds on the average gap, from information terms in nats."""

import numpy as np

from ..arrays import Floats
from .quantities import InformationSource, InformationTerms, Inputs, Parts


def mi(x: Inputs) -> Parts:
    """Jose & Simeone's bound from whole training sets. A loss in [0, 1] has variance ≤ ¼."""
    return _roots(x, _source(x).mi(), 1 / (2 * x.n), 1 / (2 * x.m))


def itmi(x: Inputs) -> Parts:
    """Jose & Simeone's bound from one task, and one sample, at a time."""
    return _roots(x, _source(x).itmi(), 1 / 2, 1 / 2)


def cmi(x: Inputs) -> Parts:
    """Rezazadeh et al., Theorem 1."""
    terms = _source(x).cmi()
    # The delta method: √(2I/n) has slope 1/√(2In). An I of 0 is exact.
    slope = 1 / np.sqrt(2 * x.n * np.where(terms.environment > 0, terms.environment, np.inf))
    return _roots(x, terms, 2 / x.n, 2 / x.m, terms.environment_se * slope)


def itmi_cgf(x: Inputs) -> Parts:
    """ITMI with the loss's exact cumulant function in place of the worst-case variance."""
    return _ladder(x, centred=False)


def itmi_centred(x: Inputs) -> Parts:
    """`itmi_cgf` without the terms of the loss that depend on one variable alone."""
    return _ladder(x, centred=True)


def _ladder(x: Inputs, centred: bool) -> Parts:
    environment, task = _source(x).ladder(centred)
    return Parts(x.train_loss, environment, task, steps={"dv_env": environment, "dv_task": task})


def _source(x: Inputs) -> InformationSource:
    if x.information is None:
        raise ValueError("An information bound needs an environment.")
    return x.information


def _roots(
    x: Inputs,
    terms: InformationTerms,
    environment_scale: Floats | float,
    task_scale: Floats | float,
    standard_error: Floats | None = None,
) -> Parts:
    mean_root = np.sum(terms.weights * np.sqrt(terms.task), axis=1)
    return Parts(
        x.train_loss,
        environment=np.sqrt(environment_scale * terms.environment),
        task=np.sqrt(task_scale) * mean_root,
        steps={"info_env": terms.environment, "mean_root": mean_root, "info_task": mean_root**2},
        standard_error=standard_error,
    )
