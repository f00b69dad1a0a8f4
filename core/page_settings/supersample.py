"""`/supersample`."""

from typing import TYPE_CHECKING

from ..bernoulli.propositions import MOST_SAMPLES
from ..bernoulli.selections import LARGEST_SIDE
from ..bounds.sources import JOSE_SIMEONE, REZAZADEH
from ..errors import InputError
from ..parameters import Numbers
from .page import VIEW, Page

if TYPE_CHECKING:
    from ..scenario import Scenario

_SIDE = {"default": 2, "high": LARGEST_SIDE, "stops": tuple(range(1, LARGEST_SIDE + 1))}
_FITTED = "A short list repeats, and a long one is cut."
# The defaults are the paper's own.
FIG_1 = ("n", "m", "task_picks", "sample_picks")


class Parameters:
    task_picks = Numbers(
        default=(0, 1), high=1, whole=True, most=LARGEST_SIDE, label="R",
        help=f"The selection R: entry i is 0 to train on task i, and 1 for task i + n. {_FITTED}",
    )  # fmt: skip
    sample_picks = Numbers(
        default=(0, 1, 1, 1), high=1, whole=True, most=LARGEST_SIDE**2, label="S",
        help="The selections S, m entries for each training task in turn: entry j is 0 to train "
        f"on sample j, and 1 for sample j + m. {_FITTED}",
    )  # fmt: skip


def _check(scenario: "Scenario") -> None:
    if scenario.figure == "inequalities" and (size := scenario.n * scenario.m) > MOST_SAMPLES:
        message = (
            f"The inequalities are summed over every meta-supersample, so n·m must be at most "
            f"{MOST_SAMPLES} for that figure, not {size}. Lower n or m."
        )
        raise InputError(message, "n", "m")


PAGE = Page(
    name="Supersample",
    question="What does CMI measure?",
    route="supersample",
    parameters=(*VIEW, *FIG_1, "alpha", "probs", "means", "seed"),
    swept=("n", "m", "alpha"),
    figures={
        "selections": "The selections",
        "observer": "The observer",
        "information": "CMI against MI",
        "inequalities": "The inequalities",
    },
    overrides={
        "n": _SIDE,
        "m": _SIDE,
        "seed": {
            "default": 7,
            "label": "of the draw",
            "help": "Picks the meta-supersample that is drawn.",
        },
    },
    check=_check,
    sources=(REZAZADEH, JOSE_SIMEONE),
)
