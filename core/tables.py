"""A scenario's numbers as a table, one row a point."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .evaluation import evaluate, sweep_values
from .scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd


def table(scenario: Scenario, *, parts: bool = False) -> "pd.DataFrame":
    """One row per point of the sweep, or one row without a sweep. Bounds are losses, not gaps.

    NaN marks a bound that does not apply. `parts` adds each one's `_env_part` and `_task_part`.
    """
    import pandas as pd  # slow to import, and only tables need it

    varied = {scenario.sweep.name: sweep_values(scenario, False)} if scenario.sweep else {}
    results = evaluate(scenario, **varied)
    statistics = ("train_loss", "kl_env", "kl_task")
    columns: dict[str, Any] = {name: results.values[name].astype(np.int64) for name in ("n", "m")}
    columns |= {
        name: results.values[name] for name in varied if name not in ("n", "m", *statistics)
    }
    if results.truth:
        columns["true_loss"] = results.truth.total
    columns |= {name: results.values[name] for name in statistics}
    columns |= {id: bound.total for id, bound in results.bounds.items()}
    for id, bound in results.bounds.items():
        if bound.standard_error is not None:
            columns[f"{id}_se"] = bound.standard_error
    if parts:
        truth = {"true": results.truth} if results.truth else {}
        for id, split in (truth | dict(results.bounds)).items():
            columns |= {f"{id}_env_part": split.environment, f"{id}_task_part": split.task}
    return pd.DataFrame(columns)
