"""The public functions and classes that `docs/api.md` describes, with their input checks."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import scenario as checked
from .analysis.checking.finding import Finding
from .analysis.checking.search import SECONDS, search_for
from .analysis.score_certificates import (
    Comparison,
    ScoreCertificates,
    certify_scores,
    compare_scores,
)
from .bounds.parameters import Sizes
from .bounds.user.entries import enter_user_bound
from .bounds.user.function import UserFunction
from .exports.subject import MadeFrom
from .figures.description import Figure
from .files.scenario_file import read_scenario
from .problems.simulated.runs import RunOnce
from .scenario.registry import PARAMETERS, PROBLEMS
from .scenario.setting import PINS
from .scenario.user_problem import enter_problem
from .support.arrays import Floats
from .support.errors import InputError
from .topics import coverage
from .topics.lookup import figure_of, topic_of

if TYPE_CHECKING:
    import pandas as pd


class Scenario(checked.Scenario):
    """A frozen, checked setting and view: `Scenario(n=50, delta=0.01, sweep="m=1:100")`.

    Args:
        **parameters: Any in `docs/parameters.md`, which become its attributes. A value may be
            text, as in a link, and None means the default. Bad input raises `InputError`.
    """

    def __getitem__(self, name: str) -> Any:
        if name == PINS.name:
            return tuple(map(Scenario.like, self.pins))
        # Released programs read other pages' parameters, and get their defaults. The package's
        # own code must not, so the functions here hand it the strict class.
        return self.get(name, PARAMETERS[name].default)


def load_scenario(path: str | Path) -> Scenario:
    """The scenario in a JSON file, or an `InputError` with the cause.

    Args:
        path: A file that the dashboard or `metabounds figure` saved, or one in the same format.
    """
    return Scenario.like(read_scenario(path))


def table(scenario: checked.Scenario, parts: bool = False) -> "pd.DataFrame":
    """The true loss and the bounds, as losses. NaN marks a bound that does not apply.

    Args:
        scenario: Gives one row for each point of its sweep, or one row without a sweep. A page
            that has no such table raises an `InputError` that says what to use.
        parts: Adds each bound's `_env_part` and `_task_part`.
    """
    import pandas as pd  # slow to import, and only tables need it

    return pd.DataFrame(topic_of(scenario).table(checked.Scenario.like(scenario), parts).columns)


def figure(scenario: checked.Scenario) -> Figure:
    """A description of a figure, for `save_figure`, `to_matplotlib` or `to_plotly`.

    Args:
        scenario: Its `page` and `figure` say which.
    """
    strict = checked.Scenario.like(scenario)
    return replace(figure_of(strict), made_from=MadeFrom(strict))


def add_bound(
    id: str, function: UserFunction, label: str = "", guarantee: str = "probability"
) -> None:
    """Add a bound to this process's catalogue. Adding its id again replaces it.

    Args:
        id: A new name of lower-case letters, digits and _, for `bounds` and for its column.
        function: Takes its inputs as attributes (`x.n`, `x.kl_env`, `x.mi_env`, …). It returns the
            whole bound, or a pair: the environment-level and task-level parts, to which the
            training loss is added. It may be written for numbers or for arrays, and each point is
            evaluated as if alone. It is tried out here, and is refused if it is random.
        label: Its name in figures. By default, its id.
        guarantee: What it claims: to hold with `"probability"` 1 − δ, or on `"average"`.
    """
    columns = [x for problem in PROBLEMS.values() for x in problem.sliders]
    enter_user_bound(id, function, label, guarantee, columns)


def add_problem(
    id: str,
    function: RunOnce,
    label: str = "",
    parameters: Mapping[str, tuple[Any, ...]] | None = None,
    statement: str = "",
) -> None:
    """Add a problem, whose truth is estimated by simulation. Adding its id again replaces it.

    Args:
        id: A new name of lower-case letters, digits and _, for `problem`.
        function: Called as `function(rng, n=…, m=…, **parameters)`, with a NumPy `Generator`. It
            draws one training set, runs the learner, and returns `train_loss`, `true_loss`,
            `kl_env`, `kl_task` and optionally `env_part`, as a dict or in that order. It is called
            twice here, to try it out.
        label: Its name in the menu. By default, its id.
        parameters: Each slider's `(default, low, high)` by its name, with a label after them if you
            like. Three ints make it whole. `n` and `m` can be given a narrower range in this way.
        statement: A sentence that says what the problem is.
    """
    enter_problem(id, function, label, {} if parameters is None else parameters, statement)


def check(bound: str, *, seconds: float = SECONDS.default, **held: Any) -> Finding:
    """Search the problems and their settings for one that breaks a bound.

    Args:
        bound: Its id.
        seconds: The most time to spend on one problem.
        **held: Parameters that the search must not change, such as `problem` or `delta`.

    Returns:
        A result that prints as a sentence. `broken` says whether a setting was found. If so,
        `scenario` and `link` show the simplest one. If not, that is no proof.
    """
    search = search_for(
        checked.Scenario(page=coverage.TOPIC.id), held | {"bounds": [bound]}, seconds
    )
    for _ in search.steps():
        pass
    [found] = search.findings()
    if found.faults and not found.tried:
        raise InputError(found.faults[0])
    return found


@overload
def certify(
    losses: ArrayLike, delta: float = ..., groups: ArrayLike | None = ..., against: None = ...
) -> ScoreCertificates: ...
@overload
def certify(
    losses: ArrayLike, delta: float = ..., groups: ArrayLike | None = ..., *, against: ArrayLike
) -> Comparison: ...
@overload
def certify(
    losses: ArrayLike, delta: float, groups: ArrayLike | None, against: ArrayLike
) -> Comparison: ...
def certify(
    losses: ArrayLike,
    delta: float = 0.05,
    groups: ArrayLike | None = None,
    against: ArrayLike | None = None,
) -> ScoreCertificates | Comparison:
    """Return a certificate for a model's mean loss on new tasks, from its losses on test tasks.

    The test tasks must be independent, and must have played no part in training, in tuning or in
    choosing the model. Bad input raises `InputError`.

    Args:
        losses: One loss for each test task, from 0 to 1. For accuracies, give `1 - accuracies`.
        delta: The chance that the certificate may fail.
        groups: One label for each task, where some tasks belong together, as the seeds of one
            task do. Each group's losses are averaged, and the groups are counted as n.
        against: A second model's losses on the same tasks, in the same order.

    Returns:
        A result that prints as a sentence, and has the columns of `metabounds certify` as its
        attributes. The certificate is `betting`. With `against`, the result has `difference`,
        `difference_low` and `difference_high` instead, for `losses` minus `against`.
    """
    delta, first = Sizes.delta.parse(delta), _checked_losses(losses, "losses")
    for name, other in (("groups", groups), ("against", against)):
        # pandas users expect rows to be matched by their index, and we match them by position.
        is_indexed = hasattr(losses, "iloc") and hasattr(other, "iloc")
        if is_indexed and not losses.index.equals(other.index):  # type: ignore[union-attr]
            raise InputError(f"losses and {name} have different indexes. Align them first.")
    labels = None if groups is None else _checked_groups(groups, len(first))
    if against is None:
        return certify_scores(first, delta, labels)
    second = _checked_losses(against, "against")
    if len(second) != len(first):
        raise InputError(
            f"against must have one loss for each of the {len(first):,} tasks in losses, but it "
            f"has {len(second):,}."
        )
    return compare_scores(first, second, delta, labels)


def _checked_losses(given: ArrayLike, name: str) -> Floats:
    """Return the argument called `name` as a flat array, if it holds one loss for each task."""
    try:
        is_masked = isinstance(given, np.ma.MaskedArray)
        losses = np.where(np.ma.getmask(given) if is_masked else False, np.nan, np.asarray(given))
        losses = losses.astype(float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a list or an array of numbers.") from None
    if losses.shape[1:] == (1,):  # a table of one column
        losses = losses[:, 0]
    if losses.ndim != 1 or not losses.size:
        raise InputError(
            f"{name} must have one number for each task, not the shape {losses.shape}."
        )
    if (wrong := ~((losses >= 0) & (losses <= 1))).any():
        place = int(np.argmax(wrong))
        raise InputError(
            f"Every loss must be from 0 to 1, but {name}[{place}] is {losses[place]}. Divide "
            "percentages by 100. A loss with no upper limit, such as cross-entropy, has no "
            "certificate."
        )
    return losses


def _checked_groups(given: ArrayLike, tasks: int) -> list[Hashable]:
    """Return the labels as a list, if each of the `tasks` has one."""
    import pandas as pd  # slow to import, and it knows every kind of missing value

    try:
        labels = pd.Series(given, dtype=object)
        pd.unique(labels)  # fails on a label that cannot be compared, such as a list
    except (TypeError, ValueError):
        raise InputError("groups must be a list or an array of names or numbers.") from None
    if len(labels) != tasks:
        raise InputError(
            f"groups must have one label for each of the {tasks:,} tasks in losses, but it has "
            f"{len(labels):,}."
        )
    if (missing := labels.isna().to_numpy()).any():
        raise InputError(f"Every task needs a group, but groups[{np.argmax(missing)}] is missing.")
    return list(labels)
