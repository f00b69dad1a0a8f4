"""A scenario's meta-supersample and selections, and their names.

The parameters of `/supersample`.
"""

import numpy as np

from ...bounds.parameters import Sizes
from ...problems.bernoulli.information import Point
from ...problems.bernoulli.parameters import Coins, environment_of
from ...problems.bernoulli.propositions import MOST_SAMPLES
from ...problems.bernoulli.selections import LARGEST_SIDE, Selected, draw_supersample
from ...scenario import Scenario
from ...support.arrays import Integers
from ...support.errors import InputError
from ...support.parameters import Numbers, Parameters, declared_in
from ..common.parameters import Common

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def point_of(scenario: Scenario) -> Point:
    return Point(environment_of(scenario), scenario.n, scenario.m, scenario.alpha)


def selected_in(scenario: Scenario) -> Selected:
    environment, n, m, _ = point_of(scenario)
    return Selected(
        draw_supersample(environment, n, m, scenario.seed),
        np.resize(np.array(scenario.task_picks, dtype=int), n),
        np.resize(np.array(scenario.sample_picks, dtype=int), (n, m)),
    )


def picks_of(selected: Selected) -> Integers:
    """One row a slot: R_i, and then S_i."""
    return np.column_stack([selected.r, selected.s])


def as_changes(picks: Integers) -> dict[str, list[int]]:
    return {"task_picks": picks[:, 0].tolist(), "sample_picks": picks[:, 1:].ravel().tolist()}


def flipped(scenario: Scenario, slot: int, place: int) -> dict[str, list[int]]:
    """The changes that flip one entry of `picks_of`."""
    picks = picks_of(selected_in(scenario))
    picks[slot, place] ^= 1
    return as_changes(picks)


def same_selections(before: Scenario, after: Scenario) -> dict[str, list[int]]:
    """S is one list for all tasks, so at another m each task's entries must be laid out again."""
    if before.m == after.m:
        return {}
    return {
        "sample_picks": selected_in(before).s[:, np.arange(after.m) % before.m].ravel().tolist()
    }


def redrawn(scenario: Scenario, rng: np.random.Generator) -> dict[str, list[int]]:
    """The changes to other selections, which are all equally likely."""
    current = picks = picks_of(selected_in(scenario))
    while np.array_equal(picks, current):
        picks = rng.integers(2, size=current.shape)
    return as_changes(picks)


def indexed(symbol: str, *places: int) -> str:
    """A name with its index, counted from 1 as in the paper."""
    return symbol + "".join(str(place + 1) for place in places).translate(_LOWERED)


def bracketed(bits: Integers) -> str:
    return f"({', '.join(map(str, bits.tolist()))})"


_FITTED = "A short list repeats, and a long one is cut."
# The defaults are the paper's own.
FIG_1 = ("n", "m", "task_picks", "sample_picks")


class Own:
    task_picks = Numbers(
        default=(0, 1), high=1, whole=True, most=LARGEST_SIDE, label="R",
        help=f"The selection R: entry i is 0 to train on task i, and 1 for task i + n. {_FITTED}",
    )  # fmt: skip
    sample_picks = Numbers(
        default=(0, 1, 1, 1), high=1, whole=True, most=LARGEST_SIDE**2, label="S",
        help="The selections S, m entries for each training task in turn: entry j is 0 to train "
        f"on sample j, and 1 for sample j + m. {_FITTED}",
    )  # fmt: skip


def check(scenario: Scenario) -> None:
    if scenario.figure == "inequalities" and (size := scenario.n * scenario.m) > MOST_SAMPLES:
        message = (
            f"The inequalities are summed over every meta-supersample, so n·m must be at most "
            f"{MOST_SAMPLES} for that figure, not {size}. Lower n or m."
        )
        raise InputError(message, "n", "m")


_SIDE = {"default": 2, "high": LARGEST_SIDE, "stops": tuple(range(1, LARGEST_SIDE + 1))}
_SEED = Common.seed.adapted(
    default=7, label="of the draw", help="Picks the meta-supersample that is drawn."
)
ON_THIS_PAGE: Parameters = (
    *(Sizes.n.adapted(**_SIDE), Sizes.m.adapted(**_SIDE), Coins.alpha, Coins.probs, Coins.means),
    *(_SEED, *declared_in(Own)),
)
