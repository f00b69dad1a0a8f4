"""`/formulas`."""

from ..bounds.catalogue import PAC_BAYES_LABELS
from ..stops import log_stops
from .page import SCALES, SIZES_AND_CONSTANTS, SWEEPING, VIEW, Page

_ANY_SIZE = {"high": 1e9, "stops": log_stops(1, 1e9, whole=True), "sweep_range": (1, 1e6)}
_NUMBERS = (*SIZES_AND_CONSTANTS, "kl_env", "kl_task", "train_loss", "chi_tasks", "chi_samples")


class Parameters:
    pass


PAGE = Page(
    name="Formulas",
    question="What do the PAC-Bayes bounds say for my numbers?",
    route="formulas",
    parameters=(*VIEW, *SCALES, *_NUMBERS, *SWEEPING, "seed", "bounds", "show"),
    swept=_NUMBERS,
    figures={"curves": "The curves", "parts": "The three parts", "plane": "Catoni over C₁ and C₂"},
    overrides={
        "n": _ANY_SIZE,
        "m": _ANY_SIZE,
        "train_loss": {"default": 0.1},
        "kl_env": {"default": 5.0},
        "kl_task": {"default": 2.0},
        "bounds": {"default": tuple(PAC_BAYES_LABELS), "options": PAC_BAYES_LABELS},
    },
)
