"""The numbers of this page that a lesson can quote, by their names in its braces."""

from collections.abc import Callable
from functools import partial

from ...scenario import Scenario
from .costs import costs
from .draws import DRAWS, failures

_PARTS = {"": "total", ".gap": "gap", ".env": "environment", ".task": "task"}


def _part(id: str, part: str, scenario: Scenario) -> float:
    return float(getattr(costs(scenario).bounds[id], part)[0])


QUOTED: dict[str, Callable[[Scenario], float]] = {
    "chi": lambda scenario: costs(scenario).inputs.chi_tasks[0],
    "worth": lambda scenario: scenario.n / costs(scenario).inputs.chi_tasks[0],
    "train_loss": lambda scenario: costs(scenario).inputs.train_loss[0],
    "true": lambda scenario: costs(scenario).true_loss[0],
    **{
        id + ending: partial(_part, id, part)
        for id in ("kl", "chromatic")
        for ending, part in _PARTS.items()
    },
    "draws": lambda scenario: DRAWS,
    "kl.failures": lambda scenario: failures(scenario)["kl"],
    "chromatic.failures": lambda scenario: failures(scenario)["chromatic"],
}
