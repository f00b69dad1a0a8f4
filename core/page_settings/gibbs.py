"""`/gibbs`."""

from typing import TYPE_CHECKING, Any, cast

from ..bernoulli.gibbs import LARGEST_SHIFT
from ..bernoulli.gibbs_particles import MOST_STEPS
from ..bounds.sources import GUAN_LU, ROTHFUSS
from ..errors import InputError
from ..parameters import Choice, Number, Numbers
from ..stops import log_stops
from .page import VIEW, Page

if TYPE_CHECKING:
    from ..scenario import Scenario

_PLAYED_STEPS = (*range(40), *range(40, 100, 4), *range(100, MOST_STEPS + 1, 50))


class Parameters:
    counts = Numbers(
        default=cast(Any, None), high=1000, whole=True, most=10_000, label="Your own counts",
        help="Each training task's number of ones, out of m. They replace the n tasks that are "
        "otherwise drawn from the environment.",
    )  # fmt: skip
    width = Number[float](
        default=0.1, low=0, open=True, log=True, stops=log_stops(0.01, 1),
        symbol="Width", label="each prior's spread",
        help="A prior is a Gaussian of this standard deviation around its centre u, cut to the "
        "predictions 0, 0.01, …, 1.",
    )  # fmt: skip
    shift = Number[float](
        default=0.0, low=-LARGEST_SHIFT, high=LARGEST_SHIFT, decimals=2,
        stops=tuple(k / 50 for k in range(-25, 26)),
        symbol="Shift", label="moves your hyper-posterior",
        help="Moves the Gibbs hyper-posterior along u. It is rounded to hundredths.",
    )  # fmt: skip
    sharpness = Number[float](
        default=1.0, low=0, high=1000, stops=(0, *log_stops(0.1, 100)),
        symbol="Sharpness", label="narrows yours",
        help="Raises the Gibbs hyper-posterior to this power. 1 leaves it as it is, and 0 gives "
        "the hyper-prior.",
    )  # fmt: skip
    perturbation = Choice(
        default="shift", options={"shift": "Shift", "sharpness": "Sharpness"},
        label="x axis", help="Which change to the Gibbs hyper-posterior runs along the x axis.",
    )  # fmt: skip
    gibbs_axis = Choice(
        default="n", options={"n": "n", "m": "m", "c1": "C₁", "width": "Width"},
        label="x axis", help="The parameter that the Gibbs bound is plotted against.",
    )  # fmt: skip
    shown_task = Number[int](
        default=1, low=1, high=10_000, whole=True, symbol="Task", label="in bold",
        help="The training task whose posterior stands out. Beyond n, it is the last one.",
    )  # fmt: skip


def _check(scenario: "Scenario") -> None:
    for place, count in enumerate(scenario.counts or (), 1):
        if count > scenario.m:
            allowed = f"counts must each be from 0 to m = {scenario.m}"
            raise InputError(f"{allowed}, but number {place} is {count}.", "counts", "m")


PAGE = Page(
    name="Gibbs",
    question="Which hyper-posterior minimises the bound?",
    route="gibbs",
    parameters=(
        *(*VIEW, "n", "m", "delta", "c1", "probs", "means", "seed", "counts", "width"),
        *("shift", "sharpness", "perturbation", "gibbs_axis", "shown_task"),
        *("steps", "particles", "learning_rate"),
    ),
    swept=("n", "m", "c1", "width", "delta", "shift", "sharpness", "particles", "learning_rate"),
    figures={
        "hyper": "Hyper-posteriors",
        "minimum": "The minimum",
        "posteriors": "Each task",
        "bound": "Bound and truth",
        "svgd": "SVGD",
    },
    overrides={
        "steps": {"default": MOST_STEPS, "high": MOST_STEPS, "stops": _PLAYED_STEPS},
        "particles": {"default": 50, "label": "how many"},
        "learning_rate": {"default": 0.3, "high": 10, "stops": log_stops(0.01, 3)},
        "seed": {
            "label": "of the draw",
            "help": "Picks the training set that is drawn from the environment.",
        },
    },
    check=_check,
    sources=(GUAN_LU, ROTHFUSS),
)
