"""Each page's parameters, and the defaults and ranges that it overrides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .bounds.catalogue import BOUNDS
from .stops import log_stops

_SHARED_SETTING = ("n", "m", "delta", "c1", "c2", "kl_env", "kl_task", "chi_tasks", "chi_samples")
_ENVIRONMENT = ("alpha", "probs", "means", "prior", "concentration")
# These decide the numbers at a point.
SETTING = (*_SHARED_SETTING, *_ENVIRONMENT, "train_loss")
# These change no number of a table.
APPEARANCE = (
    *("page", "figure", "show", "xscale", "yscale", "xrange", "yrange", "title"),
    *("ghosts", "drag", "present", "controls"),
)
_ON_EVERY_PAGE = (*_SHARED_SETTING, "seed", "sweep", "points", "bounds", *APPEARANCE)
_SWEPT_ON_EVERY_PAGE = ("n", "m", "delta", "c1", "c2", "kl_env", "kl_task")


@dataclass(frozen=True)
class Page:
    name: str
    question: str
    route: str
    parameters: tuple[str, ...]
    swept: tuple[str, ...]
    overrides: Mapping[str, Mapping[str, Any]]

    @property
    def has_environment(self) -> bool:
        return "probs" in self.parameters


_PAC_BAYES = {id: bound.label for id, bound in BOUNDS.items() if not bound.needs_environment}
_ANY_SIZE = {"high": 1e9, "stops": log_stops(1, 1e9, whole=True), "sweep_range": (1, 1e6)}
_FIGURES = {"curves": "The curves", "parts": "The three parts"}

PAGES = {
    "compare": Page(
        name="Compare",
        question="How far above the truth is each bound?",
        route="",
        parameters=(*_ON_EVERY_PAGE, *_ENVIRONMENT),
        swept=(*_SWEPT_ON_EVERY_PAGE, "alpha"),
        overrides={"figure": {"options": _FIGURES | {"environment": "The tasks"}}},
    ),
    "formulas": Page(
        name="Formulas",
        question="What do the PAC-Bayes bounds say for my numbers?",
        route="formulas",
        parameters=(*_ON_EVERY_PAGE, "train_loss"),
        swept=(*_SWEPT_ON_EVERY_PAGE, "train_loss", "chi_tasks", "chi_samples"),
        overrides={
            "figure": {"options": _FIGURES | {"plane": "Catoni over C₁ and C₂"}},
            "ghosts": {"page": "formulas"},
            "n": _ANY_SIZE,
            "m": _ANY_SIZE,
            "train_loss": {"default": 0.1},
            "kl_env": {"default": 5.0},
            "kl_task": {"default": 2.0},
            "bounds": {"default": tuple(_PAC_BAYES), "options": _PAC_BAYES},
        },
    ),
}
