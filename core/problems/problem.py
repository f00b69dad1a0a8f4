"""What a learning problem must answer, so that the pages can draw any bound against its truth."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from ..bounds.bound import Bound
from ..bounds.quantities import Parts, Term, TermValues
from ..bounds.templates import Quantity
from ..figures.description import Figure, LineChart
from ..support.arrays import Floats
from ..support.parameters import Number, Parameter, Values
from ..support.workload import Computation

# n, m and a problem's sliders as arrays with one entry per point, and its other parameters' values.
Points = Mapping[str, Any]
# Changes to the defaults, of which a setting takes at most one.
Alternatives = tuple[Mapping[str, object], ...]


SEED = Number[int](
    name="seed", default=0, low=0, whole=True, symbol="seed", label="for simulations",
    help="Seeds simulations. No bound depends on it: CMI samples from a fixed seed.",
)  # fmt: skip


def each_of(name: str, *values: object) -> Alternatives:
    return tuple({name: value} for value in values)


EXTREME_SIZES = (each_of("n", 1, 3, 10, 1000, 10_000), each_of("m", 1, 2, 5, 20, 1000))


@dataclass(frozen=True)
class Draws:
    """One entry per training set."""

    true_loss: Floats
    train_loss: Floats
    kl_env: Floats
    kl_task: Floats
    # Each set's own value of any terms that the draws give. A bound with a δ needs these.
    terms: Mapping[Term, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    """Ready-made `values`, in which None stands for a default."""

    label: str
    values: Mapping[str, object]
    view: Mapping[str, object] = field(default_factory=dict)  # further values that `/` opens it at
    shows: tuple[Bound, ...] = ()  # bounds that make its point, which it adds to the chosen ones
    # Writes a note from n, the order of the bounds in `remark_on` as text, and the tightest one.
    remark: Callable[[int, str, Bound], str] | None = None
    remark_on: tuple[Bound, ...] = ()
    help: str = ""

    def matches(self, values: Values) -> bool:
        return all(values[k] == values.parameters[k].parse(x) for k, x in self.values.items())


@dataclass(frozen=True)
class HardestCase:
    """A slider whose worst value moves with m. Rates in m are about the loss at that value."""

    slider: str
    find: Callable[[Points], Floats]  # its value of greatest true loss, at each point
    preset: Preset  # a setting in which the rates show


class Problem(ABC):
    """Tasks and a learner. `docs/developing.md` shows how to add one."""

    id: str
    name: str  # as in "the true loss in a Bernoulli environment"
    title: str = ""  # for the menu, in place of its name
    statement: str  # one sentence that says what the problem is
    citation: str
    parameters: tuple[Parameter[Any], ...]
    pictured: tuple[str, ...]  # the parameters that its picture shows
    priors: tuple[str, ...] = ()  # the parameters that change only the KL values
    supports: tuple[Term, ...] = ()
    closed_forms: tuple[Term, ...] = ()  # those of them that are quick at thousands of points
    truth_latex: str  # a template, as for a bound
    truth_where: Mapping[str, Quantity] = MappingProxyType({})
    # Symbols in a bound's formula that depend on the problem, by the term that it requires.
    term_where: Mapping[Term, Mapping[str, Quantity]] = MappingProxyType({})
    presets: Mapping[str, Preset] = MappingProxyType({})
    failing_preset: Preset | None = None  # where bounds on average fail on some training sets
    featured: tuple[str, ...] = ()  # ids of bounds that its pages open with, beside their own
    hardest: HardestCase | None = None
    rounding: float = 1e-12  # the absolute error of its losses; a smaller shortfall is no failure
    notation: str = ""  # its symbols, in Markdown
    extremes: tuple[Alternatives, ...] = EXTREME_SIZES  # where to look for a bound's failure
    # Changes to other parameters of its pages, such as the range of n, by their names.
    adaptations: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    is_simulated: bool = False  # its truth and KL values are means of `runs` training sets

    @property
    def label(self) -> str:
        """Its entry in the menu of problems."""
        return self.title or self.name[:1].upper() + self.name[1:]

    @property
    def sliders(self) -> tuple[str, ...]:
        """The parameters that can be swept, dragged and mapped."""
        return tuple(p.name for p in self.parameters if isinstance(p, Number) and p.sweep_range)

    @abstractmethod
    def truth(self, points: Points) -> Parts:
        """Return the expected training loss, and the true gap at each level.

        The levels meet at the training loss on a new task, as in Rezazadeh et al., Eq. 8.
        """

    @abstractmethod
    def kl_values(self, points: Points) -> tuple[Floats, Floats]:
        """The expected `kl_env` and `kl_task`, in nats."""

    @abstractmethod
    def simulation(self, point: Points, draws: int, seed: int) -> Computation:
        """A call that gives the `Draws` of so many training sets at one point."""

    @abstractmethod
    def picture(self, values: Values) -> Figure:
        """A small figure of its tasks."""

    def simulation_steps(self, point: Points, draws: int, seed: int) -> Iterable[Computation]:
        """Short calls that leave a slow `simulation` nothing to do, so that it can be stopped."""
        return ()

    def input_errors(self, points: Points) -> list[dict[str, Floats]]:
        """Where the bounds' inputs are estimates: independent errors of one deviation each."""
        return []

    def multi_task_split(self, points: Points, truth: Parts) -> Parts | None:
        """Return the same `truth` with the levels of Guan & Lu, or None if they are not known.

        Their levels meet at the multi-task loss, which is the true loss on the n training tasks.
        The task level leads from the training loss to it, and the environment level, which can be
        negative, leads from it to the loss on a new task.
        """
        return None

    def alone_loss(self, points: Points) -> Floats | None:
        """The true loss of learning each task without the others, or None if it is not known."""
        return None

    def advice(self, values: Values) -> str:
        """A short sentence on how its learner could do best at this point."""
        return ""

    def supplies(self, terms: Iterable[Term]) -> bool:
        return all(term in self.supports for term in terms)

    def term(self, term: Term, points: Points) -> TermValues:
        """The values of a term that it supports."""
        raise NotImplementedError

    def needs(self, points: Points, terms: Iterable[Term], kl: bool) -> Iterable[Computation]:
        """The slow calls behind these terms, and with `kl` behind the KL values too."""
        return ()

    def slow_kl(self, values: Values) -> bool:
        """Whether the KL values are too slow for the planner to try every size."""
        return False

    def point_caveats(self, values: Values) -> list[str]:
        """What a reader could misread in its terms at this point."""
        return []

    def curve_caveats(self, values: Values, chart: LineChart) -> list[str]:
        """What a reader could misread in these curves."""
        return []

    def why_kl_is_constant(self, values: Values) -> str:
        """A sentence for when every training set has the same KL value."""
        return ""

    def neighbours(self, values: Values) -> dict[str, tuple[float, float]]:
        """For each slider along which its terms are jagged, a value on either side of this one."""
        return {}
