"""The parameters that several pages have."""

from typing import Any, cast

from ..bounds.catalogue import LABELS
from ..parameters import Choice, Choices, Flag, Number, Numbers, Span, Text
from ..stops import COARSE, hundredths, log_stops
from ..sweep import MOST_POINTS, SweepParameter

_CATONI_CONSTANT: dict[str, Any] = {
    "low": 1,
    "open": True,
    "stops": (
        *(1.001, 1.002, 1.005, 1.01, 1.02, 1.05),
        *(k / 10 for k in range(11, 20)),
        *log_stops(2, 100),
    ),
    "sweep_range": (1.05, 10),
}
_KL_VALUE: dict[str, Any] = {
    "default": None,
    "low": 0,
    "unit": "nats",
    "stops": (0, 0.01, 0.02, 0.05, *log_stops(0.1, 1000), *log_stops(2000, 1e6, COARSE)),
    "sweep_range": (0, 50),
}
_CHI: dict[str, Any] = {
    "default": 1.0,
    "low": 1,
    "stops": (*log_stops(1, 1000), *log_stops(2000, 1e18, COARSE)),
    "sweep_range": (1, 100),
}
_SCALES = {"auto": "Auto", "log": "Log", "linear": "Linear"}


class CommonParameters:
    n = Number[int](
        default=200, low=1, high=10_000, whole=True, log=True,
        stops=log_stops(1, 10_000, whole=True), sweep_range=(1, 1000),
        symbol="n", latex="n", label="training tasks",
        help="How many tasks the meta-learner sees.",
    )  # fmt: skip
    m = Number[int](
        default=100, low=1, high=1000, whole=True, log=True,
        stops=log_stops(1, 1000, whole=True), sweep_range=(1, 1000),
        symbol="m", latex="m", label="samples per task",
        help="How many samples each task has.",
    )  # fmt: skip
    delta = Number[float](
        default=0.05, low=0, high=1, open=True, log=True,
        stops=(*log_stops(1e-12, 0.5, COARSE), 0.9), sweep_range=(1e-12, 0.5),
        symbol="δ", latex=r"\delta", label="chance of failing",
        help="A PAC-Bayes bound may fail on this share of training sets.",
    )  # fmt: skip
    c1 = Number[float](
        default=1.5, **_CATONI_CONSTANT,
        symbol="C₁", latex="C_1", label="Catoni, across tasks",
        help="Catoni's environment-level constant. A larger one pays less for the KL value and "
        "more for the loss.",
    )  # fmt: skip
    c2 = Number[float](
        default=2.0, **_CATONI_CONSTANT,
        symbol="C₂", latex="C_2", label="Catoni, within tasks",
        help="Catoni's task-level constant, with the same trade.",
    )  # fmt: skip
    alpha = Number[float](
        default=0.5, low=0, high=1, decimals=6, stops=hundredths(), sweep_range=(0, 1),
        symbol="α", latex=r"\alpha", label="weight on a task's own data",
        help="The learner predicts α times its task's mean plus 1 − α times the mean of all "
        "training tasks. It is rounded to six decimals.",
    )  # fmt: skip
    probs = Numbers(
        default=(0.05, 0.1, 0.02, 0.2, 0.01, 0.05, 0.02, 0.15, 0.1, 0.3),
        most=100,
        label="Probability",
        help="How likely each task is. Weights that do not sum to 1 are rescaled.",
    )
    means = Numbers(
        default=(0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95),
        high=1,
        most=100,
        label="Mean",
        help="Each task's chance of giving a 1.",
    )
    prior = Choice(
        default="uniform",
        options={"uniform": "Uniform", "learned": "Learned", "oracle": "Oracle"},
        label="Prior",
        help="The priors that the KL values are computed from. Uniform knows nothing. Learned "
        "centres each task's prior on the meta-learner's output. Oracle knows the environment.",
    )
    concentration = Number[float](
        default=10.0, low=0, open=True, log=True, stops=log_stops(0.1, 10_000),
        symbol="c", latex="c", label="concentration of the learned prior",
        help="A larger value makes the learned prior narrower.",
    )  # fmt: skip
    train_loss = Number[float | None](
        default=None, low=0, high=1, sweep_range=(0, 1),
        stops=(0, *log_stops(1e-4, 0.005, COARSE), *hundredths(1)),
        symbol="ê", latex=r"\hat e", label="training loss",
        help="The mean loss on the training tasks' own samples.",
    )  # fmt: skip
    kl_env = Number[float | None](
        **_KL_VALUE,
        symbol="K", latex="K", label="environment-level KL",
        help="KL(hyper-posterior ‖ hyper-prior): how far the meta-learner moved. With an "
        "environment it is computed, and a value set by hand is a what-if.",
    )  # fmt: skip
    kl_task = Number[float | None](
        **_KL_VALUE,
        symbol="k", latex="k", label="mean task-level KL",
        help="KL(posterior ‖ prior), averaged over the tasks: how far a task's learner moved. "
        "With an environment it is computed, and a value set by hand is a what-if.",
    )  # fmt: skip
    chi_tasks = Number[float](
        **_CHI,
        symbol="χ tasks", latex=r"\chi_D", label="their dependence",
        help="The fractional chromatic number of the tasks' dependence graph: 1 if they are "
        "independent, and at most n. Only the chromatic bound uses it.",
    )  # fmt: skip
    chi_samples = Number[float](
        **_CHI,
        symbol="χ samples", latex=r"\chi_S", label="their dependence",
        help="The fractional chromatic number of the samples' dependence graph: 1 if they are "
        "independent, and at most nm. Only the chromatic bound uses it.",
    )  # fmt: skip
    seed = Number[int](
        default=0, low=0, whole=True, symbol="seed", label="for simulations",
        help="Seeds simulations. No bound depends on it: CMI samples from a fixed seed.",
    )  # fmt: skip

    figure = Choice(default="curves", options={}, label="Figure", help="Which figure to draw.")
    sweep = SweepParameter(
        default=None,
        label="x axis",
        help="The parameter to vary. Without it, a figure varies n and a table has one row.",
    )
    points = Number[int](
        default=40, low=1, high=MOST_POINTS, whole=True,
        stops=(10, 20, 40, 60, 101, 200, MOST_POINTS),
        symbol="Points", label="at most",
        help="The most points in a sweep over a range.",
    )  # fmt: skip
    bounds = Choices(
        default=("catoni", "kl", "pentina", "rothfuss", "cmi", "mi", "itmi"),
        options=LABELS,
        label="Bounds",
        help="The bounds to show.",
    )
    bound = Choice(
        default="kl", options=LABELS, label="Bound", help="The bound of a figure that shows one."
    )
    show = Choice(
        default="loss",
        options={"loss": "Losses", "gap": "Gaps"},
        label="Show",
        help="A gap is a loss, or a bound on it, minus the training loss.",
    )
    xscale = Choice(
        default="auto",
        options=_SCALES,
        label="x scale",
        help="The curves' x scale. Auto is logarithmic for n, m and δ.",
    )
    yscale = Choice(
        default="auto",
        options=_SCALES,
        label="y scale",
        help="The curves' y scale. Auto is logarithmic.",
    )
    xrange = Span(default=None, label="x range", help="The curves' zoom along x.")
    yrange = Span(default=None, label="y range", help="The curves' zoom along y.")
    title = Text(default="", longest=200, label="Title", help="A title above the figure.")
    drag = Choice(
        default="none",
        options={},
        label="Live slider",
        help="The parameter whose slider, under the curves, moves them during the drag.",
    )
    present = Flag(default=False, label="Present", help="Fill the screen with the figure.")
    controls = Choices(
        default=cast(Any, None),
        options={},
        label="Controls to present with",
        help="The controls that stay in presentation mode and in a lesson's step. Without it, a "
        "figure is presented with its main ones.",
    )
