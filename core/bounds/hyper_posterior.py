"""How strongly the data count in the hyper-posterior that minimises a PAC-Bayes bound.

A hyper-posterior is a distribution over priors. In both papers here, the best one is proportional
to the hyper-prior times exp(weight·Σ ln Z). The sum is over the n training tasks, and Z is a task's
evidence: the prior's mean of exp(−m × the training loss on the task's m samples).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Floats


def gibbs_weight(m: ArrayLike, c1: float) -> Floats:
    """Return the weight in Guan & Lu's Corollary 3.4, 1/(1 + m(e − 1)/(e ln C1)).

    The paper writes it as β/(nm). `c1` is the constant C1 of its Catoni bound, which is above 1.
    """
    return np.asarray(1 / (1 + np.multiply(m, math.e - 1) / (math.e * math.log(c1))))


def pacoh_weight(n: int, m: ArrayLike) -> Floats:
    """Return the weight in Rothfuss et al.'s PACOH, 1/(√(nm) + 1). Its Z has √m in place of m."""
    return np.asarray(1 / (np.sqrt(np.multiply(n, m)) + 1))
