"""What a training run reports.

A run is a top-level generator function `(scenario, upload: bytes | None) -> Iterator[Progress]`.
It is named by its place under `core.learning`, as in "regression.experiment:run".
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from ..errors import InputError
from ..scenario import Scenario


@dataclass(frozen=True)
class Progress:
    """Picklable, and whole in itself: a reader may miss any report but the last."""

    share: float  # of the work that is done, from 0 to 1
    stage: str  # a few words of ours
    curves: Any = None  # all that has been measured so far
    result: Any = None  # in the last report alone
    so_far: Any = None  # a result from the seeds that have finished, for a run that is cut short


def require_finite(value: float, step: int) -> None:
    if not math.isfinite(value):
        raise InputError(
            f"The loss diverged at step {step:,}: it is no longer a finite number. "
            "Try a smaller learning_rate.",
            "learning_rate",
        )


def reports(function: str, scenario: Scenario, upload: bytes | None = None) -> Iterator[Progress]:
    """Runs in this process. Overflow is silent, since a run checks its own losses."""
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each
    # step's arrays go back to the system, and page faults take about as long as the arithmetic.
    np.empty(30 * 2**20, np.uint8)
    module, name = function.split(":")
    run = getattr(import_module(f".{module}", __package__), name)(scenario, upload)
    while True:
        try:
            with np.errstate(all="ignore"):
                report = next(run, None)
        except MemoryError:
            raise InputError("The run needs more memory than there is. Make it smaller.") from None
        if report is None:
            return
        yield report
