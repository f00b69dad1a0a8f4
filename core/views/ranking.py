"""The bounds at the current point, tightest first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..bounds.bound import Bound
from ..bounds.catalogue import BOUNDS
from ..bounds.quantities import Parts
from ..evaluation import evaluate
from ..memo import memo
from ..scenario import Scenario
from ..wording import DASH, number
from .promises import guarantee_text


@dataclass(frozen=True)
class Split:
    """`Parts` at one point."""

    value: float
    train_loss: float
    environment: float
    task: float

    @classmethod
    def of(cls, parts: Parts) -> "Split":
        columns = (parts.total, parts.train_loss, parts.environment, parts.task)
        return cls(*(float(column[0]) for column in columns))

    @property
    def gap(self) -> float:
        return self.environment + self.task


@dataclass(frozen=True)
class Standing:
    bound: Bound
    split: Split
    ratio: float  # its gap over the true gap; NaN where that is 0 or unknown

    @property
    def vacuous(self) -> bool:
        return self.split.value >= 1

    def ties(self, other: "Standing") -> bool:
        return math.isclose(self.split.value, other.split.value, rel_tol=1e-9)


@dataclass(frozen=True)
class Ranking:
    truth: Split | None
    standings: tuple[Standing, ...]
    not_applicable: tuple[Bound, ...]


@memo(size=256)
def ranking(scenario: Scenario) -> Ranking:
    results = evaluate(scenario)
    truth = Split.of(results.truth) if results.truth else None
    splits = {id: Split.of(parts) for id, parts in results.bounds.items()}
    standings = [
        Standing(BOUNDS[id], split, split.gap / truth.gap if truth and truth.gap else math.nan)
        for id, split in splits.items()
        if not math.isnan(split.value)
    ]
    return Ranking(
        truth,
        tuple(sorted(standings, key=lambda standing: standing.split.value)),
        tuple(BOUNDS[id] for id, split in splits.items() if math.isnan(split.value)),
    )


def order_in_words(standings: Sequence[Standing]) -> str:
    """Such as ITMI = MI < CMI."""
    signs = ["", *(" = " if a.ties(b) else " < " for a, b in pairwise(standings))]
    return "".join(sign + entry.bound.label for sign, entry in zip(signs, standings, strict=False))


def ranked_rows(scenario: Scenario) -> list[dict[str, str]]:
    """The ranked table as text: one dictionary a row, by column heading."""
    ranked = ranking(scenario)

    def row(
        label: str, split: Split | None, ratio: float, vacuous: str, kind: str
    ) -> dict[str, str]:
        split = split or Split(math.nan, math.nan, math.nan, math.nan)
        cells = {"Bound": label, "Value": number(split.value)}
        if ranked.truth:
            cells |= {"Gap": number(split.gap), "Gap ÷ true gap": number(ratio, 3)}
        else:
            cells |= {
                "Environment part": number(split.environment),
                "Task part": number(split.task),
            }
        return cells | {"Vacuous": vacuous, "Guarantee": kind}

    rows = []
    if truth := ranked.truth:
        rows.append(row("True loss", truth, 1 if truth.gap else math.nan, DASH, "exact"))
    for entry in ranked.standings:
        vacuous, kind = "yes" if entry.vacuous else "no", guarantee_text(entry.bound, scenario)
        rows.append(row(entry.bound.label, entry.split, entry.ratio, vacuous, kind))
    rows += [
        row(b.label, None, math.nan, DASH, "does not apply here") for b in ranked.not_applicable
    ]
    return rows
