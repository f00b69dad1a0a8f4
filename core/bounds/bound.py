"""All that the product knows about one bound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from ..figures.style import Style
from .quantities import Inputs, Parts
from .sources import Source


class Guarantee(Enum):
    PROBABILITY = "with probability 1 − δ"
    AVERAGE = "on average"


@dataclass(frozen=True)
class Step:
    """A named quantity in a formula. Its value, if it has one, is in `Parts.steps`."""

    symbol: str
    definition: str = ""


@dataclass(frozen=True, kw_only=True)
class Bound:
    """One entry of the catalogue.

    `latex` and the steps' definitions are templates. `<n>` stands for an input or a step, and
    ` * ` for a product, so that one text gives the formula both in symbols and in numbers.
    """

    id: str
    label: str
    function: Callable[[Inputs], Parts]
    guarantee: Guarantee
    style: Style
    source: Source
    result: str = ""
    latex: str
    steps: Mapping[str, Step] = field(default_factory=dict)
    conditions: str
    saves: str  # what it stops giving away, or still does
    caveat: str = ""
    spends_delta_twice: bool = False
    allows_dependence: bool = False
    tuned: bool = False  # its constants are fitted to its inputs
    slow_terms: str = ""  # the cached terms that it needs: "leak", "selection" or a ladder's id
    stated_slopes: tuple[float, float] | None = None  # in n and m, by Guan & Lu's Table 3

    @property
    def needs_environment(self) -> bool:
        return self.guarantee is Guarantee.AVERAGE

    @property
    def citation(self) -> str:
        return f"{self.source}: {self.result}" if self.result else str(self.source)
