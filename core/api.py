"""The public functions that take or give a scenario."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import scenario as checked
from .analysis.checking.finding import Finding
from .analysis.checking.search import SECONDS, search_for
from .bounds.user.entries import enter_user_bound
from .bounds.user.function import UserFunction
from .exports.notebook import MadeFrom
from .figures.description import Figure
from .files.scenario_file import read_scenario
from .problems.simulated.runs import RunOnce
from .scenario.own_problem import enter_problem
from .scenario.pins import PINS
from .scenario.registry import PARAMETERS, PROBLEMS
from .support.errors import InputError
from .topics import coverage
from .topics.common.lookup import figure_of, topic_of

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
