"""Running a training function in the current process, and passing on its progress reports.

Commands call `reports` directly, and the dashboard calls it inside a process of `worker`.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..learning.progress import Progress
from ..scenario import Scenario
from ..support.errors import InputError

# A training function takes a scenario (the checked values of a page's parameters) and the bytes of
# an uploaded file, if any. It must be defined at the top of a module, so that a worker can import
# it.
Train = Callable[[Scenario, bytes | None], Iterator[Progress]]


def reports(train: Train, scenario: Scenario, upload: bytes | None = None) -> Iterator[Progress]:
    """Run `train` and yield its progress reports, of which the last holds the result.

    NumPy's floating-point warnings are silenced while it computes, since a run checks its losses
    itself. Running out of memory raises an `InputError` that the user can act on.
    """
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each
    # step's arrays go back to the system, and page faults take about as long as the arithmetic.
    np.empty(30 * 2**20, np.uint8)
    run = train(scenario, upload)
    while True:
        try:
            with np.errstate(all="ignore"):
                report = next(run, None)
        except MemoryError:
            raise InputError("The run needs more memory than there is. Make it smaller.") from None
        if report is None:
            return
        yield report
