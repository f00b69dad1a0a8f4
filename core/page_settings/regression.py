"""`/regression`."""

from itertools import pairwise
from typing import TYPE_CHECKING

from ..bounds.sources import GUAN_LU, ROTHFUSS
from ..errors import InputError
from ..parameters import Choice, Number
from ..stops import COARSE, log_stops
from .page import VIEW, Page

if TYPE_CHECKING:
    from ..scenario import Scenario

METHODS = {"gohp": "GOHP", "pacoh": "PACOH's weight", "scratch": "No meta-learning"}
# These decide a run's result. A table takes the place of the first two.
SIMULATED = ("env", "n")
TRAINING = (
    *("m", "test_tasks", "methods", "seed", "seeds", "steps", "learning_rate", "particles"),
    *("hidden", "weight_draws", "tasks_per_step", "hyper_prior_weight", "c1"),
    *("fit_steps", "fit_prior_weight"),
)
TASKS_SHOWN = 5
MOST_ROWS = 200  # of one task, at once
_MOST_NUMBERS = 5 * 10**7  # in one step's weights and activations; about 1 GB with their gradients


class Parameters:
    env = Choice(
        default="cauchy",
        options={"cauchy": "Cauchy", "sinusoid": "Sinusoids"},
        label="Environment",
        help="The simulated family of regression tasks.",
    )
    weight_draws = Number[int](
        default=20, low=1, high=1000, whole=True, stops=(1, 2, 5, 10, 20, 50),
        symbol="Draws", label="of weights for ln Z",
        help="How many networks each prior draws, each step, to estimate a task's marginal "
        "likelihood Z.",
    )  # fmt: skip
    tasks_per_step = Number[int](
        default=2, low=1, high=1000, whole=True, stops=(1, 2, 4, 10, 20),
        symbol="Batch", label="tasks a step",
        help="How many training tasks each step looks at, at most.",
    )  # fmt: skip
    hyper_prior_weight = Number[float](
        default=1e-4, low=0, high=1000, log=True, stops=(0, *log_stops(1e-6, 1, (1,))),
        symbol="λ", latex=r"\lambda", label="weight of the hyper-prior",
        help="The theorem has 1, at which little is learned. A weight below 1 amounts to a wider "
        "hyper-prior, whose standard deviations are divided by √λ.",
    )  # fmt: skip
    fit_steps = Number[int](
        default=100, low=0, high=10**5, whole=True, stops=(0, 10, 20, 50, 100, 200, 500, 1000),
        symbol="Fit steps", label="on a new task",
        help="How many gradient steps adapt a prior to a new task.",
    )  # fmt: skip
    fit_prior_weight = Number[float](
        default=0.2, low=0, high=1000, stops=(0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 3),
        symbol="Prior's weight", label="on a new task",
        help="The weight of the prior's log-density beside a new task's log-likelihood.",
    )  # fmt: skip
    shown_task = Number[int](
        default=1, low=1, high=TASKS_SHOWN, whole=True, stops=tuple(range(1, TASKS_SHOWN + 1)),
        symbol="New task", label="the one to draw",
        help="Which test task's predictions are drawn. It needs no new run.",
    )  # fmt: skip


def check_size(scenario: "Scenario", features: int, rows: int) -> None:
    """`rows` is the most that one task gives at once."""
    widths = (features, *scenario.hidden, 1)
    weights = sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))
    activations = scenario.tasks_per_step * rows * sum(widths)
    count = scenario.particles * max(scenario.weight_draws, 4) * (weights + activations)
    if count > _MOST_NUMBERS:
        raise InputError(
            f"A step would hold {count:,.0f} numbers, and at most {_MOST_NUMBERS:,} fit. Lower "
            "hidden, particles, weight_draws, tasks_per_step or m.",
            *("hidden", "particles", "weight_draws", "tasks_per_step", "m"),
        )


def _check(scenario: "Scenario") -> None:
    if not scenario.methods:
        raise InputError(f"methods must be {scenario.parameters['methods'].allowed}.", "methods")
    check_size(scenario, 2, scenario["m"] or 20)


PAGE = Page(
    name="Regression",
    question="Does a learned prior predict better?",
    route="regression",
    parameters=(*VIEW, *SIMULATED, *TRAINING, "shown_task"),
    swept=("n", "steps", "hyper_prior_weight", "seed", "seeds", "shown_task"),
    figures={"tasks": "Tasks"},
    overrides={
        "n": {"default": 20, "high": 1000, "stops": log_stops(1, 1000, COARSE, whole=True)},
        "m": {
            "default": None,
            "high": MOST_ROWS,
            "stops": (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200),
            "help": "How many samples each task has. Of a table, how many rows of a test task are "
            "learned from. By default 20 for Cauchy, 5 for sinusoids, and half a table's median "
            "task, up to 20.",
        },
        "c1": {"help": "Catoni's environment-level constant, which sets GOHP's weight w."},
        "seed": {
            "label": "of the first run",
            "stops": tuple(range(21)),
            "help": "Seeds the tasks, a table's split and the training.",
        },
        "steps": {"default": 2000, "label": "of meta-training"},
        "learning_rate": {"default": 0.02, "help": "Adam's first step size. It falls to a tenth."},
        "hidden": {"default": (32, 32)},
        "test_tasks": {
            "help": "How many new tasks the result is tested on. A table gives a third of its "
            "tasks at most."
        },
        "methods": {"default": tuple(METHODS), "options": METHODS},
    },
    check=_check,
    sources=(GUAN_LU, ROTHFUSS),
)
