"""The pictures of one training set of the rule-finding problem, for the figure "The learner".

There are G families of g rules, and each of the n tasks is one rule of the same hidden family. Any
other rule errs on each of a task's m samples with the chance ε, the "flaw". A rule "fits" a task if
it makes no error there, and a family is ruled out by the first task that none of its rules fits.
The "rivals" are the wrong families that outlast all n tasks. Their number is that of the first
training set that `simulation` draws from the seed, and all else is drawn here to agree with it.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from ...figures.style import MUTED, SHADE, Style
from ...support.arrays import Booleans, Integers
from ...support.parameters import Values
from ...support.wording import counted, exact, number
from ..walkthrough import (
    CROSS,
    DATA_COLOUR,
    LEARNED_COLOUR,
    ROWS,
    WIDTH,
    Card,
    Fact,
    Walkthrough,
    so_many_of,
)
from .learner import Learner

_MOST_SAMPLES = 14
_ERROR = Style(SHADE, weight=0.9)


def walkthrough(values: Values, rivals: int) -> Walkthrough:
    """Return the cards of a training set that leaves so many `rivals`, and of one new task."""
    # The new task has a stream of its own, so that it stays the same while n moves.
    training_rng, new_rng = np.random.default_rng(values.seed).spawn(2)
    ruled_out = _ruled_out(values, values.families - 1 - rivals, training_rng)
    return Walkthrough(
        _tasks_card(values, ruled_out, training_rng),
        _start_card(values.families, ruled_out),
        _new_task_card(values, rivals, new_rng),
    )


def _ruled_out(values: Values, losers: int, rng: np.random.Generator) -> Integers:
    """Return how many families each task rules out, given that the n tasks rule out `losers`.

    A wrong family fits each task with the same chance, so its first failure is geometric.
    """
    if not losers:
        return np.zeros(values.n, dtype=int)
    names = ("families", "rules", "flaw", "n", "m")
    learner = Learner.at({name: np.array([values[name]], dtype=float) for name in names})
    weights = learner.family_fits[0] ** np.arange(values.n)
    return rng.multinomial(losers, weights / weights.sum())


def _tasks_card(values: Values, ruled_out: Integers, rng: np.random.Generator) -> Card:
    """Return the card with the first tasks' samples, and the errors of one wrong family on them.

    That family is the first to be ruled out. Each row has the errors of its best rule for the task.
    """
    n, m = values.n, values.m
    counts = np.zeros(min(n, len(ROWS)), dtype=int)
    if ruled_out[: counts.size].any():
        first = int(np.flatnonzero(ruled_out)[0])
        counts[first:] = [
            _fewest_errors(values, int(task == first), rng) for task in range(first, counts.size)
        ]
    errors = [rng.permutation(m) < count for count in counts]
    card = Card(
        f"Each of the {counted(n, 'task')} follows one rule of the same hidden family. A family is "
        f"ruled out once each of its rules errs on one task's {counted(m, 'sample')}.",
        [Fact("errors", int(x.sum()), i + 1, _letters(x)) for i, x in enumerate(errors)],
    )
    card.open_with(
        f"{so_many_of(counts.size, n, 'task')}, {so_many_of(_MOST_SAMPLES, m, 'sample')} of each"
    )
    _draw_samples(card, [f"Task {i + 1}" for i in range(counts.size)], errors)
    if values.families == 1:
        card.close_with("The only family has a rule for every task.")
    else:
        card.marks(7, 13, 5, style=_ERROR, form=CROSS)
        card.write(20, 13, "an error of one wrong family's best rule")
    return card


def _fewest_errors(values: Values, least: int, rng: np.random.Generator) -> int:
    """Return a random count of errors for a wrong family's best rule, given at least `least`.

    That rule has k errors or more if all g rules do, so the chance is P(Binomial(m, ε) ≥ k)^g.
    """
    counts = np.arange(least, values.m + 1)
    with np.errstate(divide="ignore"):
        log_tails = values.rules * np.log(special.bdtrc(counts - 1, values.m, values.flaw))
    return int(counts[log_tails >= log_tails[0] - rng.exponential()][-1])


def _draw_samples(card: Card, names: Sequence[str], errors: Sequence[Booleans]) -> None:
    """Draw a named row of samples for each entry of `errors`, with a cross for each error."""
    shown = np.array(errors)[:, :_MOST_SAMPLES]
    x, y = np.meshgrid(96 + 15 * np.arange(shown.shape[1]), ROWS[: len(shown)])
    card.marks(x[~shown], y[~shown], 5.5, DATA_COLOUR)
    card.marks(x[shown], y[shown], 5, style=_ERROR, form=CROSS)
    for height, name, row in zip(ROWS, names, errors, strict=False):
        card.write(0, height, name)
        if row.size > _MOST_SAMPLES:
            card.write(307, height, "…", "center", MUTED)
        card.write(WIDTH - 4, height, counted(row.sum(), "error") if row.any() else "fits", "right")


def _letters(errors: Booleans) -> str:
    """Return a rule's results on a task's samples, with "x" for an error and "o" for none."""
    return "".join(np.where(errors, "x", "o"))


def _start_card(families: int, ruled_out: Integers) -> Card:
    """Return the card with a curve of how many families are left after each task."""
    n, left = ruled_out.size, families - np.cumsum(np.r_[0, ruled_out])
    if left[-1] > 1:
        outcome = f"{left[-1]:,} are left, and one is picked at random."
        takeaway = f"{left[-1]:,} families still fit, so it starts from one of them at random"
    else:
        needed = int(np.argmax(left == 1))
        outcome = f"Only the hidden one is left after {counted(needed, 'task')}."
        takeaway = "only the hidden family is left, and that is its starting point"
    changes = np.flatnonzero(ruled_out) + 1
    card = Card(
        "The meta-learner keeps the families that have a fitting rule for every task. After "
        f"{counted(n, 'task')}, {takeaway}.",
        [Fact("families_left", int(left[task]), task) for task in np.union1d(changes, [0, n])],
    )
    card.open_with("Families that fit every task so far (log scale)")
    # The axis ends soon after the last change, or the whole fall could hide in its first pixels.
    last = min(n, max(2 * int(changes.max(initial=0)), 10))
    tasks = np.unique(np.linspace(0, last, 200).round().astype(int))
    x_of = 92 + (WIDTH - 180) * np.arange(last + 1) / last
    y = 58 + 76 * np.log(left[tasks]) / np.log(max(families, 2))
    card.line(x_of[tasks], y, Style(LEARNED_COLOUR, weight=1.5))
    card.scale(52, {x_of[0]: "0", x_of[last]: so_many_of(last, n, "task")})
    card.line(x_of[0], [52, 138])
    card.write(84, 58, "1", "right", MUTED)
    if families > 1:
        card.write(84, 134, f"{families:,}", "right", MUTED)
    card.close_with(outcome)
    return card


def _new_task_card(values: Values, rivals: int, rng: np.random.Generator) -> Card:
    """Return the card on which the rules of the picked family are tried on a new task's samples.

    The picked rule has the first row, and the next rows have the best of the others.
    """
    is_hidden = rng.random() < 1 / (1 + rivals)
    counts = rng.binomial(values.m, values.flaw, values.rules)
    if is_hidden:
        counts[0] = 0  # The first rule of the hidden family is the new task's own.
    fitting = np.flatnonzero(counts == 0)
    picked = int(rng.choice(fitting) if fitting.size else rng.integers(values.rules))
    is_right = is_hidden and picked == 0
    loss = 0.0 if is_right else values.flaw
    shown = [counts[picked], *np.sort(np.delete(counts, picked))[: len(ROWS) - 2]]
    errors = [rng.permutation(values.m) < count for count in shown]
    family = "the hidden family" if is_hidden else "a wrong family"
    verdict = "the task's own rule" if is_right else "a wrong rule"
    how = {0: "picks one at random, since none fits", 1: "picks the only one that fits"}.get(
        fitting.size, f"picks at random among the {fitting.size:,} that fit"
    )
    card = Card(
        f"The base learner tries every rule of {family} on the new task's samples, and {how}. It "
        f"gets {verdict}, whose error rate is {exact(loss)}.",
        [
            Fact("new_fitting_rules", fitting.size),
            *(
                Fact(
                    "new_other_errors" if row else "new_picked_errors", x.sum(), samples=_letters(x)
                )
                for row, x in enumerate(errors)
            ),
            Fact("new_error_rate", loss),
        ],
    )
    card.open_with(f"{so_many_of(len(shown), values.rules, 'rule')} of {family}")
    _draw_samples(card, ["Picked", *["Next best"] * (len(shown) - 1)], errors)
    card.write(0, ROWS[-1], f"Rules that fit all {counted(values.m, 'sample')}: {fitting.size:,}")
    card.close_with(f"It picked {verdict}: {number(100 * loss, 3)}% errors.")
    return card
