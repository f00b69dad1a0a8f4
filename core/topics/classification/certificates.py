"""The three certificates from fresh tasks: their names, and the images that each one covers.

`analysis/fresh_certificates.py` has their formulas, and `guarantee.py` draws them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ...analysis.fresh_certificates import (
    holdout_certificate,
    meta_certificate,
    unseen_certificate,
)
from ...bounds.holdout import HOLDOUT_VARIANCE
from ...bounds.pac_bayes import KL_INVERTED
from ...figures.style import Style
from ...learning.classification.scoring import FreshScores
from ...learning.classification.tasks import ClassificationSetting


@dataclass(frozen=True)
class PoolSummary:
    """What the certificates and their captions need to know about a run's pools of images."""

    adaptation: int  # the number of images in that pool
    test: int
    is_shipped: bool
    has_copies: bool = False  # see `Pools.has_copies`


@dataclass(frozen=True)
class Certificate:
    """A bound on the mean error over new tasks, with the measured error to compare it with."""

    id: str
    label: str
    covers: str  # the images on which it bounds the error, in a few words
    error: str  # the measure that estimates what it bounds
    error_label: str
    style: Style
    # The second argument is the number of fresh tasks to use. NaN means that there is no value.
    value: Callable[[FreshScores, int, ClassificationSetting, PoolSummary], float]


def _unseen(
    scores: FreshScores, count: int, setting: ClassificationSetting, pools: PoolSummary
) -> float:
    """Return the certificate for unseen images, or NaN if copies of images put it in doubt."""
    if pools.has_copies:
        return math.nan
    return unseen_certificate(scores, count, pools.test, setting.delta)


META = Certificate(
    "meta_certificate",
    "Meta certificate",
    "adaptation pool only",
    "adaptation_pool_error",
    "Adaptation-pool error",
    KL_INVERTED.style,
    lambda scores, count, setting, _: meta_certificate(
        scores, count, setting.test_m, setting.delta
    ),
)
HOLDOUT = Certificate(
    "holdout_certificate",
    "Hold-out certificate",
    "test pool only",
    "test_pool_error",
    "Test-pool error",
    HOLDOUT_VARIANCE.style,
    lambda scores, count, setting, _: holdout_certificate(scores, count, setting.delta),
)
UNSEEN = Certificate(
    "unseen_certificate",
    "Unseen-image certificate",
    "unseen images",
    HOLDOUT.error,
    HOLDOUT.error_label,
    Style("#7A1FA2", weight=1.3),
    _unseen,
)
# In the order of their columns. A figure or a sentence puts `UNSEEN` first.
CERTIFICATES = (META, HOLDOUT, UNSEEN)
