"""Every parameter, declared once, and the frozen set of their values that describes a view."""

import difflib
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from .bernoulli.environment import Environment
from .bounds.catalogue import BOUNDS
from .errors import InputError, quoted
from .ghosts import Ghosts
from .page_settings import PAGES, Page
from .parameters import Choice, Choices, Flag, Number, Numbers, Parameter, Span, Text
from .stops import COARSE, hundredths, log_stops
from .sweep import MOST_POINTS, Sweep, SweepParameter
from .wording import exact, listed, number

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


class Scenario:
    """A frozen, checked setting and view: `Scenario(n=50, delta=0.01, sweep="m=1:100")`.

    A value may be given as text, as in a URL. None means the default. Bad input raises
    `InputError`.
    """

    page = Choice(
        default="compare",
        options={id: page.name for id, page in PAGES.items()},
        label="Page",
        help="The page whose parameters, defaults and figures apply.",
    )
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
        options={id: bound.label for id, bound in BOUNDS.items()},
        label="Bounds",
        help="The bounds to show.",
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
    ghosts = Ghosts(
        default=(),
        build=lambda **values: Scenario(**values),
        label="Ghosts",
        help="Pinned settings, newest first, whose curves are drawn faintly.",
    )
    drag = Choice(
        default="none",
        options={},
        label="Live slider",
        help="The parameter whose slider, under the curves, moves them during the drag.",
    )
    present = Flag(default=False, label="Present", help="Fill the screen with the figure.")
    controls = Choices(
        default=("n", "m"),
        options={},
        label="Controls to present with",
        help="The controls that stay in presentation mode and in a lesson's step.",
    )

    _values: Mapping[str, Any]

    def __init__(self, /, **values: object) -> None:
        page = values.get("page")
        page = Scenario.page.parse(page.strip("/") or None if isinstance(page, str) else page)
        declared = parameters_of(page)
        for name in values.keys() - declared.keys():
            if values[name] is not None or name not in PARAMETERS:
                raise _unknown(name, page)
        parsed = {
            name: kind.parse(values.get(name)) for name, kind in declared.items() if name != "page"
        }
        self.__dict__["_values"] = {"page": page} | parsed
        self._check_together()

    def __getitem__(self, name: str) -> Any:
        return self._values.get(name, PARAMETERS[name].default)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Scenario is frozen. Use replace().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scenario) and self._values == other._values

    def __hash__(self) -> int:
        return hash(tuple(self._values.values()))

    def __repr__(self) -> str:
        return f"Scenario({', '.join(f'{k}={v!r}' for k, v in self.changes().items())})"

    def replace(self, /, **changes: object) -> "Scenario":
        return Scenario(**{**self.changes(), **changes})

    def changes(self) -> dict[str, object]:
        """The values that differ from the page's defaults, as JSON holds them."""
        return {
            name: parameter.plain(self[name])
            for name, parameter in self.parameters.items()
            if self[name] != parameter.default
        }

    @property
    def parameters(self) -> Mapping[str, Parameter[Any]]:
        return parameters_of(self.page)

    def number(self, name: str) -> Number[Any]:
        parameter = self.parameters[name]
        assert isinstance(parameter, Number)
        return parameter

    def options(self, name: str) -> Mapping[str, str]:
        parameter = self.parameters[name]
        assert isinstance(parameter, Choice | Choices)
        return parameter.options

    def highest(self, name: str) -> float:
        """A χ is at most the number of things that can depend on each other."""
        limits = {"chi_tasks": self.n, "chi_samples": self.n * self.m}
        return limits.get(name, self.number(name).high)

    @property
    def settings(self) -> Page:
        return PAGES[self.page]

    @property
    def environment(self) -> Environment | None:
        return Environment.of(self.probs, self.means) if self.settings.has_environment else None

    @property
    def x_sweep(self) -> Sweep:
        return self.sweep or Sweep("n")

    @property
    def notices(self) -> list[str]:
        total = math.fsum(self.probs)
        if math.isclose(total, 1, rel_tol=1e-9):
            return []
        return [f"probs sum to {number(total)}, so they are rescaled to sum to 1."]

    def _check_together(self) -> None:
        if len(self.probs) != len(self.means):
            lengths = f"probs has {len(self.probs)} and means has {len(self.means)}"
            message = f"probs and means must have one number per task each, but {lengths}."
            raise InputError(message, "probs", "means")
        if not any(self.probs):
            raise InputError("probs must have a number above 0, but all are 0.", "probs")
        for name, size in (("chi_tasks", "n"), ("chi_samples", "nm")):
            if self[name] > self.highest(name):
                allowed = f"from 1 to {size} = {exact(self.highest(name))}"
                raise InputError(f"{name} must be {allowed}, not {exact(self[name])}.", name)
        if self.sweep:
            self._check_sweep(self.sweep)

    def _check_sweep(self, sweep: Sweep) -> None:
        if sweep.name not in self.settings.swept:
            allowed = listed(self.settings.swept, "or")
            raise InputError(f"sweep must vary {allowed}, not {quoted(sweep.name)}.", "sweep")
        for value in sweep.span + sweep.values:
            try:
                self.number(sweep.name).parse(int(value) if value.is_integer() else value)
            except InputError as error:
                raise InputError(f"In sweep, {error}", "sweep") from None


PARAMETERS = {name: kind for name, kind in vars(Scenario).items() if isinstance(kind, Parameter)}


@cache
def parameters_of(page: str) -> Mapping[str, Parameter[Any]]:
    settings = PAGES[page]
    sliders = {name: getattr(Scenario, name).caption for name in settings.swept}
    others = {"prior": "The prior", "preset": "The environment"} if settings.has_environment else {}
    others |= {"sweep": "The x axis", "show": "Losses or gaps", "bounds": "The choice of bounds"}
    others |= {"caption": "The line that reads the numbers"}
    overrides = {
        "drag": {"options": {"none": "Off"} | sliders},
        "controls": {"options": sliders | others},
        **settings.overrides,
    }
    return {
        name: replace(parameter, **overrides.get(name, {}))
        for name, parameter in PARAMETERS.items()
        if name in settings.parameters
    }


def salvage(start: Scenario, changes: Mapping[str, object]) -> tuple[Scenario, list[str]]:
    """`start` with the changes that are good, and a message for each bad one."""
    changes = dict(changes)
    problems: list[str] = []
    while True:
        try:
            return start.replace(**changes), problems
        except InputError as error:
            problems.append(str(error))
            at_fault = [name for name in error.fields if name in changes]
            if not at_fault:  # the changes clash with a value of `start`
                return start, problems
            for name in at_fault:
                del changes[name]
            if "probs" in at_fault and "means" in changes:
                with suppress(InputError):  # good means outlive bad probs, as equally likely tasks
                    tasks = len(Scenario.means.parse(changes["means"]))
                    changes |= {} if tasks == len(start.probs) else {"probs": [1 / tasks] * tasks}


def _unknown(name: str, page: str) -> InputError:
    if name in PARAMETERS:
        return InputError(f"{name} is not a parameter of the {page} page.", name)
    known = list(parameters_of(page))
    close = difflib.get_close_matches(name[:40].lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The parameters are {listed(known)}."
    return InputError(f"{quoted(name)} is not a parameter. {hint}", name)
