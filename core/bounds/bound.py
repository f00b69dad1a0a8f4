"""All that the product knows about one bound.

The groups in which bounds are offered, by what they are computed from.

Words for what keeps a bound above a target, once its training loss is below it.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

import numpy as np

from ..figures.style import Style
from ..support.memo import record
from ..support.wording import number
from .parameters import INPUTS, KL_VALUES
from .quantities import Inputs, Parts, Term
from .sources import USER_DEFINED, Source
from .templates import KL_TOTAL, PLACEHOLDER, Quantity, aligned, in_symbols


@dataclass(frozen=True)
class Family:
    name: str
    explanation: str
    # Whether a figure must say how it differs, since its guarantee alone does not set it apart.
    stands_apart: bool = False


PAC_BAYES = Family("PAC-Bayes", "From the training loss and KL values, with probability 1 − δ.")
INFORMATION = Family("Information", "From the true distributions, on average over training sets.")
CLAIMED = Family("Your own", "Claimed by their authors. Nothing here proves them.")
HOLDOUT = Family(
    "Hold-out",
    "Each task is scored on samples that its base learner did not see. So no task-level KL value "
    "is paid, and more tasks keep closing the gap, even at a small m.",
    stands_apart=True,
)


# Takes the bound's parts, the index of its lowest point, the target, and the level that the
# varied size mainly governs.
Obstacle = Callable[[Parts, int, float, str], str]
_OTHER = {"environment": "task", "task": "environment"}
_MORE = {"environment": "tasks", "task": "samples per task"}


def level_in_the_way(parts: Parts, at: int, target: float, level: str) -> str:
    if not parts.is_split:
        gap, loss = (number(float(x[at]), 3) for x in (parts.gap, parts.train_loss))
        return f"its gap, still {gap}, on top of the training loss, {loss}"
    other = _OTHER[level]
    train, fixed = float(parts.train_loss[at]), float(getattr(parts, other)[at])
    if train + fixed >= target:
        return (
            f"the {other} level, {number(fixed, 3)}, which more {_MORE[level]} do not remove, on "
            f"top of the training loss, {number(train, 3)}"
        )
    rest = number(float(parts.total[at]) - train - fixed, 3)
    return f"the {level} level, still {rest}: it needs more {_MORE[level]} than the limit"


def scores_in_the_way(parts: Parts, at: int, target: float, level: str) -> str:
    """A hold-out bound is never below the mean score, and only more tasks bring it closer."""
    mean = float(parts.intermediates["test_loss"][at])
    if mean >= target:
        return f"the tasks' mean hold-out score, {number(mean, 3)}, which it can only approach"
    rest = f"the environment level, still {number(float(parts.environment[at]), 3)}"
    if level == "environment":
        return f"{rest}: it needs more tasks than the limit"
    return f"{rest}, which more samples per task do not remove"


def catonis_factor(parts: Parts, at: int, target: float, level: str) -> str:
    """Both of Catoni's parts hold some of its factor on the training loss, which no data remove."""
    a1, a2, within = (float(parts.intermediates[name][at]) for name in ("a1", "a2", "within"))
    scaled = a1 * a2 * float(parts.train_loss[at])
    terms = {"task": a1 * within - scaled, "environment": float(parts.total[at]) - a1 * within}
    other, train = _OTHER[level], float(parts.train_loss[at])
    factor = (
        f"its factor of {number(a1 * a2, 3)}, which takes the training loss to {number(scaled, 3)}"
    )
    named = {name: f"its {name}-level KL term, {number(x, 3)}" for name, x in terms.items()}
    if train + terms[other] >= target:
        also = f", and {factor}" * (scaled >= target)
        return f"{named[other]}, which more {_MORE[level]} do not remove{also}"
    if scaled >= target:
        return f"{factor}. Smaller C₁ and C₂ lower that, but raise its KL terms"
    if scaled + terms[other] >= target:
        return f"{factor}, together with {named[other]}"
    if train + terms[other] + terms[level] < target:
        return f"{factor}, together with {named[level]}"
    return named[level]


class Guarantee(Enum):
    PROBABILITY = "with probability 1 − δ"
    AVERAGE = "on average"


class Evaluated(Enum):
    """What came of evaluating a bound. It is recorded in a pair, after the bound's id."""

    VALUE = "it had a value at some point"
    NO_VALUE = "it had a value at no point"
    NO_VALUE_ON_DRAWS = "it had a value on none of the drawn training sets"


class SizeRule(Enum):
    """What stands for m in a bound, when the tasks' sample sizes differ."""

    COMMON = "the common m"
    SMALLEST = "the smallest m"  # valid for any bound, by convex order
    HARMONIC = "the harmonic mean of m"
    PER_TASK = "each task's own m and KL"


@dataclass(frozen=True)
class Tuning:
    """How a bound that fits its constants to its inputs is used with them fixed in advance."""

    at_fixed_constants: Callable[[Inputs], Parts]
    best: Mapping[str, str]  # for each constant, the name of its best value in `intermediates`


@dataclass(frozen=True, kw_only=True)
class Bound:
    """One entry of the catalogue.

    `latex` and the definitions in `where` are templates. `<n>` stands for a named value, and
    ` * ` for a product, so that one text gives the formula both in symbols and in numbers.
    """

    id: str
    label: str
    function: Callable[[Inputs], Parts]
    guarantee: Guarantee
    family: Family = PAC_BAYES
    style: Style
    source: Source
    result: str = ""  # the theorem or equation within the source
    is_derived: bool = False  # it is derived here from that result, and is not in the source
    latex: str
    where: Mapping[str, Quantity] = field(default_factory=dict)
    conditions: str
    saves: str  # for the table on /tightness: what slack it removes, or still has
    caveat: str = ""
    allows_dependence: bool = False
    requires: tuple[Term, ...] = ()  # from a problem
    size_rule: SizeRule = SizeRule.SMALLEST
    tuning: Tuning | None = None
    held_back_by: Obstacle = level_in_the_way  # for the planner, when a target is out of reach
    printed_slopes: tuple[float, float] | None = None  # in n and m, by Guan & Lu's Table 3
    typed: str = ""  # the formula that a user typed for it
    asked: Collection[str] = ()  # every input that a user's function has read, at any setting

    def __post_init__(self) -> None:
        marked = replace(self.style, diamonds=self.guarantee is Guarantee.AVERAGE)
        object.__setattr__(self, "style", marked)

    def at(self, x: Inputs) -> Parts:
        """Return the bound's parts at these inputs, or NaN if they lack a term that it requires."""
        if all(term in x.terms for term in self.requires):
            parts = self.function(x)
        else:
            parts = Parts(x.train_loss, *np.full((2, *x.train_loss.shape), np.nan))
        record([(self.id, Evaluated.NO_VALUE if np.isnan(parts.total).all() else Evaluated.VALUE)])
        return parts

    @property
    def is_claimed(self) -> bool:
        """Whether it is a user's own, with no proof behind it."""
        return self.source is USER_DEFINED

    @property
    def is_python(self) -> bool:
        """Return whether this is a user's function, which has no written formula."""
        return self.is_claimed and not self.typed

    @cached_property
    def as_shown(self) -> "Bound":
        """A claim says so in its label, so that no table, sentence or figure can leave that out."""
        return replace(self, label=f"{self.label} (claimed)") if self.is_claimed else self

    @property
    def reads(self) -> frozenset[str]:
        """The names in its written formula, or those that a user's function has read so far."""
        return frozenset(self.asked) | self._written

    @property
    def may_read(self) -> frozenset[str]:
        """A user's function may read another input at a setting that it has yet to meet."""
        return frozenset(INPUTS) if self.is_python else self._written

    @cached_property
    def _written(self) -> frozenset[str]:
        formula = " ".join([self.latex, *(quantity.definition for quantity in self.where.values())])
        names = frozenset(PLACEHOLDER.findall(formula))
        return names | set(KL_VALUES) if "kl_total" in names else names

    @property
    def named(self) -> dict[str, Quantity]:
        """The quantities that its formula needs defined."""
        templates = self.latex + "".join(quantity.definition for quantity in self.where.values())
        return {**self.where, **(KL_TOTAL if "<kl_total>" in templates else {})}

    def _repr_latex_(self) -> str:
        """Jupyter calls this to show the formula."""
        symbols = {name: kind.latex for name, kind in INPUTS.items()}
        symbols |= {name: quantity.symbol for name, quantity in self.named.items()}
        where = tuple(
            f"{quantity.symbol} = {in_symbols(quantity.definition, symbols)}"
            for quantity in self.named.values()
            if quantity.definition
        )
        return f"$${aligned(['&' + in_symbols(self.latex, symbols)], where)}$$"

    @property
    def citation(self) -> str:
        text = f"{self.source}: {self.result}" if self.result else str(self.source)
        return f"Derived here, from {text}" if self.is_derived else text
