"""The parameters that several pages have, each declared once.

The classes here only group the declarations, and an attribute's name becomes the parameter's name
in links, files and flags. A page lists those that it wants in its `Topic`, and calls `adapted` to
change a default or to fill in empty `options`. `stops` are the positions of a slider.
"""

from typing import Any, cast

from ...bounds.catalogue import LABELS
from ...problems.problem import SEED
from ...problems.yardsticks import YARDSTICKS
from ...scenario.sweep import MOST_POINTS, SweepParameter
from ...scenario.typed_bound import BoundChoices
from ...support.errors import InputError
from ...support.parameters import (
    COARSE,
    Choice,
    Choices,
    Flag,
    Number,
    Numbers,
    Span,
    Text,
    Values,
    log_stops,
)

_SCALES = {"auto": "Auto", "log": "Log", "linear": "Linear"}


class Common:
    """The parameters of many pages, in the order in which links, files and flags list them."""

    seed = SEED
    figure = Choice(default="curves", options={}, label="Figure", help="Which figure to draw.")
    sweep = SweepParameter(
        default=None, label="x axis",
        help="The parameter to vary. Without it, a figure varies n and a table has one row.",
    )  # fmt: skip
    points = Number[int](
        default=40, low=1, high=MOST_POINTS, whole=True,
        stops=(10, 20, 40, 60, 101, 200, MOST_POINTS),
        symbol="Points", label="at most", help="The most points in a sweep over a range.",
    )  # fmt: skip
    bounds = BoundChoices(
        default=("catoni", "kl", "pentina", "rothfuss", "cmi", "mi", "itmi"), options=LABELS,
        label="Bounds", help="The bounds to show.",
    )  # fmt: skip
    bound = Choice(
        default="kl", options=LABELS, label="Bound", help="The bound of a figure that shows one."
    )
    yardsticks = Choices(
        default=(), options={id: x.label for id, x in YARDSTICKS.items()}, label="Yardsticks",
        help="Lines to compare the bounds with. A table gains a column for each.",
    )  # fmt: skip
    show = Choice(
        default="loss", options={"loss": "Losses", "gap": "Gaps"}, label="Show",
        help="A gap is a loss, or a bound on it, minus the training loss.",
    )  # fmt: skip
    xscale = Choice(
        default="auto", options=_SCALES, label="x scale",
        help="The curves' x scale. Auto is logarithmic for n, m and δ.",
    )  # fmt: skip
    yscale = Choice(
        default="auto", options=_SCALES, label="y scale",
        help="The curves' y scale. Auto is logarithmic.",
    )  # fmt: skip
    xrange = Span(default=None, label="x range", help="The curves' zoom along x.")
    yrange = Span(default=None, label="y range", help="The curves' zoom along y.")
    title = Text(default="", longest=200, label="Title", help="A title above the figure.")
    drag = Choice(
        default="none", options={}, label="Slider in the HTML export",
        help="The parameter whose slider the HTML export carries. It is also kept for presenting.",
    )  # fmt: skip
    present = Flag(default=False, label="Present", help="Fill the screen with the figure.")
    controls = Choices(
        default=cast(Any, None), options={}, label="Controls to present with",
        help="The controls that stay in presentation mode and in a lesson's step. Without it, a "
        "figure is presented with its main ones.",
    )  # fmt: skip


class FocusParameters:
    """The parameters that choose which size, or which task, a figure is about.

    The sizes are n, the number of training tasks, and m, the number of samples in each.
    """

    vary = Choice(
        default="n", options={"n": "Least n", "m": "Least m"}, label="Find",
        help="What the planner varies. The other stays as it is.",
    )  # fmt: skip
    shown_task = Number[int](
        default=1, low=1, high=10_000, whole=True, symbol="Task", label="in bold",
        help="The training task whose posterior stands out. Beyond n, it is the last one.",
    )  # fmt: skip


# A page that makes several runs adapts `Common.seed` with these changes.
FIRST_SEED = {"label": "of the first run", "stops": tuple(range(21))}


class _Methods(Choices):
    """A choice of methods to compare, which must not be empty."""

    def check(self, values: Values) -> None:
        """Raise InputError if no method is chosen."""
        if not values.methods:
            raise InputError.about("methods", f"must be {self.allowed}.")


class Training:
    """The parameters of the pages that train a model. Each page adapts the defaults.

    SVGD (Stein variational gradient descent) approximates a distribution over priors, the
    hyper-posterior, by a set of particles. MAML is model-agnostic meta-learning.
    """

    steps = Number[int](
        default=1000, low=0, high=10**7, whole=True, stops=log_stops(10, 10_000, whole=True),
        symbol="Steps", label="of the optimiser", help="How many gradient steps to take.",
    )  # fmt: skip
    learning_rate = Number[float](
        default=0.01, low=0, open=True, log=True, stops=log_stops(1e-4, 1, COARSE),
        symbol="η", label="learning rate", help="The optimiser's step size.",
    )  # fmt: skip
    particles = Number[int](
        default=5, low=1, high=200, whole=True, stops=(1, 2, 3, 5, 10, 20, 50, 100, 200),
        symbol="Particles", label="of SVGD", help="How many stand for the hyper-posterior.",
    )  # fmt: skip
    hidden = Numbers(
        default=(32,), low=1, high=4096, whole=True, most=8, label="Hidden layers",
        help="The number of units in each of the network's hidden layers.",
    )  # fmt: skip
    test_tasks = Number[int](
        default=20, low=1, high=1000, whole=True, stops=(1, 2, 5, 10, 20, 50, 100),
        symbol="Test tasks", label="new ones", help="How many new tasks the result is tested on.",
    )  # fmt: skip
    seeds = Number[int](
        default=1, low=1, high=100, whole=True, stops=(1, 2, 3, 5, 10),
        symbol="Seeds", label="independent runs", help="How many runs to make, from seed upwards.",
    )  # fmt: skip
    inner_steps = Number[int](
        default=3, low=0, high=1000, whole=True, stops=(0, 1, 2, 3, 5, 10, 20),
        symbol="Inner steps", label="of MAML",
        help="How many gradient steps MAML takes on a task, in meta-training and on a new one.",
    )  # fmt: skip
    inner_rate = Number[float](
        default=0.1, low=0, high=100, open=True, log=True, stops=log_stops(1e-3, 1, COARSE),
        symbol="Inner rate", label="of MAML", help="The step size of MAML's steps on a task.",
    )  # fmt: skip
    methods = _Methods(default=(), options={}, label="Methods", help="The methods to compare.")
