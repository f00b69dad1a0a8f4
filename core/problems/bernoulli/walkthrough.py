"""The pictures of one training set of coins, for the figure "The learner".

A task is a coin that is flipped m times. The starting point U is the share of heads in all flips of
the n training coins. A new coin with the share D is predicted by αD + (1 − α)U. The training set is
the first that `simulation` draws from the seed. That only says how many coins had each count of
heads, so the order of the coins and of their flips is drawn here, as it would have fallen.
"""

from typing import Any

import numpy as np

from ...figures.style import INK, MUTED, Style
from ...support.arrays import Booleans, Integers
from ...support.parameters import Values
from ...support.wording import counted, exact, number
from ..walkthrough import (
    DATA_COLOUR,
    LEARNED_COLOUR,
    ROWS,
    THIN,
    WIDTH,
    Card,
    Fact,
    Walkthrough,
    so_many_of,
)
from .parameters import environment_of
from .simulation import first_tally

_MOST_FLIPS = 15
_MOST_BARS = 51
_START = Style(LEARNED_COLOUR, weight=1.5)


def walkthrough(values: Values) -> Walkthrough:
    """Return the cards of the training set that `seed` draws, and of one new coin."""
    environment, m = environment_of(values), values.m
    # The new coin has a stream of its own, so that it stays the same while n or α moves.
    order_rng, new_rng = np.random.default_rng(values.seed).spawn(2)
    heads = order_rng.permutation(np.repeat(*first_tally(environment, values.n, m, values.seed)))
    flips = np.array([order_rng.permutation(m) < count for count in heads[: len(ROWS)]])
    start = float(heads.sum() / (values.n * m))
    chance = float(new_rng.choice(environment.mu, p=environment.p))
    return Walkthrough(
        _tasks_card(heads, flips),
        _start_card(heads, m, start),
        _new_task_card(new_rng.random(m) < chance, chance, start, values.alpha),
    )


def _tasks_card(heads: Integers, flips: Booleans) -> Card:
    """Return the card with the `flips` of the first few coins. `heads` counts those of all n."""
    n, m = heads.size, flips.shape[1]
    letters = dict(enumerate(map(_letters, flips)))
    card = Card(
        "Each task is a coin with its own unknown chance of heads. The learner sees "
        f"{counted(m, 'flip')} of each of {counted(n, 'coin')}.",
        [Fact("heads", k, i + 1, letters.get(i, "")) for i, k in enumerate(heads.tolist())],
    )
    card.open_with(
        f"{so_many_of(len(flips), n, 'coin')}, {so_many_of(_MOST_FLIPS, m, 'flip')} of each"
    )
    _draw_flips(card, flips)
    card.marks(8, 13, 7.5, DATA_COLOUR)
    card.write(21, 13, "heads")
    card.marks(100, 13, 7, style=THIN)
    card.write(113, 13, "tails")
    return card


def _draw_flips(card: Card, flips: Booleans) -> None:
    """Draw a row for each coin, with its first flips and its count of heads among all of them."""
    shown, m = flips[:, :_MOST_FLIPS], flips.shape[1]
    x, y = np.meshgrid(8 + 17.5 * np.arange(shown.shape[1]), ROWS[: len(flips)])
    card.marks(x[shown], y[shown], 7.5, DATA_COLOUR)
    card.marks(x[~shown], y[~shown], 7, style=THIN)
    for height, row in zip(ROWS, flips, strict=False):
        if m > _MOST_FLIPS:
            card.write(274, height, "…", "center", MUTED)
        card.write(WIDTH - 4, height, counted(row.sum(), "head"), "right")


def _letters(flips: Booleans) -> str:
    """Return one coin's flips as a text of H and T."""
    return "".join(np.where(flips, "H", "T"))


def _start_card(heads: Integers, m: int, start: float) -> Card:
    """Return the card with a histogram of every coin's share of heads, and their mean, `start`."""
    card = Card(
        f"The meta-learner pools all the flips, of which a share of {number(start, 3)} are heads. "
        "That is its starting point for any new coin.",
        [Fact("starting_point", start)],
    )
    card.open_with(f"How the {counted(heads.size, 'coin')} fell, by share of heads")
    # Each bar holds equally many possible counts, since unequal bars would look like a pattern.
    per_bar = -(-(m + 1) // _MOST_BARS)
    bars, coins = np.unique(heads // per_bar, return_counts=True)
    middles = _across(np.minimum(bars * per_bar + (per_bar - 1) / 2, m) / m)
    half = min(0.42 * (_across(per_bar / m) - _across(0)), 11)
    card.boxes(middles - half, middles + half, 52, 52 + 84 * coins / coins.max(), DATA_COLOUR)
    _draw_shares(card, 52)
    card.line(_across(start), [52, 142], _START)
    card.line(6, [4, 22], _START)
    card.write(16, 13, f"Their mean, {number(start, 3)}, is the starting point.")
    return card


def _across(share: Any) -> Any:
    """Return the x at which a share of heads from 0 to 1 is drawn, or an array of them."""
    return 14 + (WIDTH - 28) * share


def _draw_shares(card: Card, y: float) -> None:
    """Draw the axis of the share of heads at the height y."""
    card.scale(y, {_across(share): exact(share) for share in (0, 0.25, 0.5, 0.75, 1)})


def _new_task_card(flips: Booleans, chance: float, start: float, alpha: float) -> Card:
    """Return the card of a new coin whose true chance of heads is `chance`.

    It shows the flips, and the prediction on its way from the starting point to their share.
    """
    share = float(flips.mean())
    prediction = alpha * share + (1 - alpha) * start
    card = Card(
        f"The base learner moves {number(100 * alpha, 6)}% of the way from the starting point to "
        f"the new coin's own share of heads, and predicts {number(prediction, 3)}. This coin's "
        f"true chance of heads is {number(chance, 3)}.",
        [
            Fact("new_heads", int(flips.sum()), samples=_letters(flips)),
            Fact("prediction", prediction),
            Fact("new_true_chance", chance),
        ],
    )
    card.open_with(f"{counted(flips.size, 'flip')} of a coin with true chance {number(chance, 3)}")
    _draw_flips(card, flips[None])
    _draw_shares(card, 52)
    card.line(_across(np.array([start, share])), 66, Style(MUTED, dash=(1, 1), weight=0.6))
    card.line(_across(start), [52, 80], _START)
    card.marks(_across(share), 66, 8, DATA_COLOUR)
    card.line(_across(prediction), [66, 90], Style(INK, weight=0.6))
    card.marks(_across(prediction), 66, 5, INK)
    label_x = float(np.clip(_across(prediction), 85, WIDTH - 85))
    card.write(label_x, 101, f"Prediction {number(prediction, 3)}", "center", bold=True)
    card.line(6, [4, 22], _START)
    card.write(16, 13, f"starting point {number(start, 3)}")
    card.marks(216, 13, 8, DATA_COLOUR)
    card.write(230, 13, f"its own share {number(share, 3)}")
    return card
