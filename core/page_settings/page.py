"""What a page declares, and groups of parameters to declare it with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..bounds.sources import Source

if TYPE_CHECKING:
    from ..scenario import Scenario

SIZES_AND_CONSTANTS = ("n", "m", "delta", "c1", "c2")
BY_HAND = ("kl_env", "kl_task", "chi_tasks", "chi_samples")
SHARED = (*SIZES_AND_CONSTANTS, "alpha", "probs", "means", "prior", "concentration")
# These decide the catalogue's numbers at a point.
SETTING = (*SHARED, *BY_HAND, "train_loss")

# Every page has these.
VIEW = ("page", "figure", "title", "present", "controls", "xrange", "yrange")
SCALES = ("xscale", "yscale")
SWEEPING = ("sweep", "points", "ghosts", "drag")
# These change no number of a table.
APPEARANCE = (*VIEW, *SCALES, "show", "ghosts", "drag")


@dataclass(frozen=True, kw_only=True)
class Page:
    name: str
    question: str
    route: str
    parameters: tuple[str, ...]
    swept: tuple[str, ...]  # the sliders that can be swept, dragged or presented with
    # Parameters of some figures alone. They can be presented with, but change no table of bounds.
    of_figures: tuple[str, ...] = ()
    figures: Mapping[str, str]  # id to name; the first is the default
    overrides: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Raises InputError for values that are each allowed, but not together.
    check: Callable[["Scenario"], None] = lambda scenario: None
    sources: tuple[Source, ...] = ()  # to cite for a figure that shows no bound
    shares_setting: bool = False  # with the other such pages, through the menu

    @property
    def has_environment(self) -> bool:
        return "probs" in self.parameters
