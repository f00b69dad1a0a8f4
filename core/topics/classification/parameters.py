"""The parameters of `/classification`, and the names and line styles of the methods that it trains.

A parameter is declared once here, and its control, link key and command-line flag follow from that.
A *meta-learner* is a method that learns from the n training tasks before it meets a new task: it
minimises one of the objectives, or is MAML. The other two methods are baselines that do not.
`ON_THIS_PAGE` adds the parameters that other pages have too, with this page's defaults.
"""

from ...bounds.catalogue import BOUNDS, LABELS
from ...bounds.parameters import Sizes
from ...figures.style import INK, MUTED, Style
from ...learning.classification.meta_training import OBJECTIVES
from ...learning.classification.tasks import ClassificationSetting
from ...support.errors import InputError
from ...support.parameters import (
    COARSE,
    Choice,
    Number,
    Numbers,
    Parameters,
    Values,
    declared_in,
    log_stops,
)
from ...support.wording import exact
from ..model.parameters import FIRST_SEED, Common, Training

OBJECTIVE_LABELS = {
    **{id: LABELS[id] for id in OBJECTIVES if id in LABELS},
    "seeger": "Seeger",
    "vb": "Variational Bayes",
}
METHODS = OBJECTIVE_LABELS | {"scratch": "From scratch", "plain": "Plain network"}
METHODS |= {"maml": "First-order MAML"}
META_LEARNERS = (*OBJECTIVE_LABELS, "maml")
TRAINING = tuple(ClassificationSetting.__annotations__)  # These decide a run's result.
_SIDES = (7, 14, 28)
_MOST_SAMPLES = 300_000  # This is more images than the largest MNIST-format file holds.
# These are the controls that a user can choose to keep on screen while presenting.
_PRESENTED = {"swaps": "Swaps", "n": "n: training tasks", "m": "m: samples per training task"}
_PRESENTED |= {"test_m": "m′: samples per new task", "fresh_tasks": "n′: fresh tasks"}
_PRESENTED |= {"caption": "The line that reads the numbers"}
_OTHER_STYLES = {
    "seeger": Style("#5B4BB5", (8, 2)),
    "vb": Style("#00808F", (2.5, 1.2)),
    "maml": Style("#A3257F", (6, 2, 1.5, 2)),
    "scratch": Style(INK, (5, 3)),
    "plain": Style(MUTED, (1.5, 2.5)),
}


class _Side(Number[int]):
    """The parameter for an image's side, which allows only the sizes in `_SIDES`."""

    @property
    def allowed(self) -> str:
        """Return the allowed values, in words for a message."""
        return "7, 14 or 28"

    def check(self, values: Values) -> None:
        """Raise an InputError unless the side is one to which 28×28 images can be shrunk."""
        if values.side not in _SIDES:
            raise InputError.about("side", f"must be {self.allowed}, not {exact(values.side)}.")


class ClassificationParameters:
    """The parameters that only `/classification` has."""

    swaps = Number[int](
        default=100, low=0, high=10_000, whole=True, sweep_range=(0, 400),
        stops=(0, 25, 50, 100, 150, 200, 300, 500, 1000),
        symbol="Swaps", label="of two pixels, at 28×28",
        help="Each task swaps this many random pairs of pixels, the same in all its images. "
        "Smaller images get the same number of swaps per pixel.",
    )  # fmt: skip
    side = _Side(
        default=14, low=7, high=28, whole=True, stops=_SIDES,
        symbol="Side", label="of an image, in pixels",
        help="MNIST's 28×28 images are kept (28), or shrunk to a side of 14 or 7.",
    )  # fmt: skip
    test_m = Number[int](
        default=200, low=1, high=_MOST_SAMPLES, whole=True,
        stops=log_stops(10, 1000, COARSE, whole=True),
        symbol="m′", latex="m'", label="samples per new task",
        help="How many samples of a new task are learned from, and so enter its test bound.",
    )  # fmt: skip
    log_variance = Number[float](
        default=-5.0, low=-14, high=-1, stops=tuple(range(-10, 0)),
        symbol="ln σ²", latex=r"\ln\sigma^2", label="of the untrained prior",
        help="The log-variance of every weight before meta-training.",
    )  # fmt: skip
    batch = Number[int](
        default=32, low=1, high=4096, whole=True, stops=(8, 16, 32, 64, 128, 256),
        symbol="Batch", label="samples per task and step",
        help="How many of each training task's samples a step of meta-training sees, at most.",
    )  # fmt: skip
    adapt_steps = Number[int](
        default=40, low=0, high=10**6, whole=True, stops=(0, 10, 20, 40, 100, 200, 500, 1000),
        symbol="Adaptation steps", label="per KL weight",
        help="How many gradient steps a new task gets for each KL weight. The plain network "
        "gets as many in all.",
    )  # fmt: skip
    kl_weights = Numbers(
        default=(5.0, 1.5, 0.5), high=1000, most=10, label="KL weights on a new task",
        help="A new task minimises cross-entropy + weight × KL/m′ for each weight in turn, and "
        "keeps the posterior with the lowest test bound.",
    )  # fmt: skip
    error_draws = Number[int](
        default=50_000, low=1, high=10**8, whole=True, stops=log_stops(1000, 10**6, COARSE),
        symbol="Draws", label="of weights per certificate",
        help="The least number of Monte Carlo draws that estimate a training error. Fewer make "
        "a certificate quicker and looser, and it stays valid.",
    )  # fmt: skip
    fresh_tasks = Number[int](
        default=500, low=0, high=100_000, whole=True,
        stops=(0, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
        symbol="n′", latex="n'", label="fresh tasks, to certify",
        help="How many tasks are drawn after meta-training, for the three certificates of the "
        "mean error on new tasks. More make them tighter and the run longer. 0 skips them.",
    )  # fmt: skip
    curves_of = Choice(
        default="catoni", options=METHODS, label="Curves of",
        help="Whose objective, or certificates against n′, are drawn after a run with several "
        "methods. It needs no new run.",
    )  # fmt: skip
    curves_from = Choice(
        default="floor", options={"floor": "Above the floor", "zero": "In full"},
        label="Draw the objective",
        help="The floor is the objective at no loss, no task-level KL and θ = 0. No training can "
        "lower it, and it dwarfs the rest.",
    )  # fmt: skip


ON_THIS_PAGE: Parameters = (
    Sizes.n.adapted(
        default=20, high=1000, stops=log_stops(1, 100, whole=True), sweep_range=(2, 32)
    ),
    Sizes.m.adapted(
        default=1000, high=_MOST_SAMPLES, stops=log_stops(10, 3000, whole=True),
        sweep_range=(10, 1000), label="samples per training task",
    ),
    Sizes.delta.adapted(
        default=0.1, low=1e-100,
        help="The chance that one certificate fails, its Monte Carlo step included.",
    ),
    Sizes.c1.adapted(default=10.0), Sizes.c2,
    Common.seed.adapted(**FIRST_SEED, help="Seeds the tasks, their samples and the training."),
    Common.sweep.adapted(
        label="Sweep",
        help="Trains again at each value of n, m or swaps. Without it, there is one run.",
    ),
    Common.points.adapted(default=5, stops=(2, 3, 4, 5, 7, 10)),
    Common.controls.adapted(options=_PRESENTED),
    *declared_in(ClassificationParameters),
    Training.steps.adapted(default=400, label="of meta-training", stops=log_stops(10, 10_000)),
    Training.learning_rate.adapted(
        default=0.02, help="Adam's first step size, in meta-training and for the plain network."
    ),
    Training.hidden.adapted(default=(64,)), Training.test_tasks, Training.seeds,
    Training.inner_steps, Training.inner_rate.adapted(default=0.3),
    Training.methods.adapted(default=("catoni", "scratch"), options=METHODS),
)  # fmt: skip


def style_of(method: str) -> Style:
    """Return a method's colour and dash. A method that minimises a bound has that bound's."""
    return _OTHER_STYLES.get(method) or BOUNDS[method].style
