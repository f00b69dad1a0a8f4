"""What U and W reveal about the selections, beside its ceiling and beside MI's terms.

The left-hand sides of Propositions 1 and 2, over λ.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...bounds.information_entries import CMI, MI
from ...figures.axes import roomy_range
from ...figures.description import Axis, BarChart, Line, LineChart, Segment, Shading
from ...figures.style import GRID, Style
from ...problems.bernoulli.information import BernoulliInformation
from ...problems.bernoulli.propositions import (
    MOST_SAMPLES,
    Inequality,
    proposition_1,
    proposition_2,
)
from ...problems.bernoulli.selections import Observer
from ...scenario import Scenario
from ...support.wording import number
from ..common.quotes import Quote
from .setting import point_of, selected_in


@dataclass(frozen=True)
class Revealed:
    label: str
    nats: float
    bits: int = 0  # its ceiling, in units of ln 2. MI has none.
    error: float = 0.0  # the standard error, where it is sampled

    @property
    def text(self) -> str:
        return number(self.nats, 3) + (f" ± {number(self.error, 1)}" if self.error else "")

    @property
    def ceiling(self) -> str:
        return f"{self.bits} ln 2 = {number(self.bits * math.log(2), 3)}"


def terms(scenario: Scenario) -> dict[str, Revealed]:
    point, seen = point_of(scenario), Observer(selected_in(scenario))
    source = BernoulliInformation([point])
    cmi, mi = source.cmi(), source.mi()
    across, error = float(cmi.environment[0]), float(np.max(cmi.environment_se))
    if point.n * point.m <= MOST_SAMPLES:
        across, error = proposition_2(point).information, 0.0
    return {
        "supersample_env": Revealed("U: this supersample", seen.information, seen.bits),
        "cmi_env": Revealed("U: CMI's term", across, seen.bits, error),
        "mi_env": Revealed("U: MI's term", float(mi.environment[0])),
        "cmi_task": Revealed("W: CMI's term", float(cmi.task[0, 0]), point.m),
        "mi_task": Revealed("W: MI's term", float(mi.task[0] @ mi.weights)),
    }


def _nats(id: str, scenario: Scenario) -> float:
    return terms(scenario)[id].nats


_QUOTED = ("supersample_env", "cmi_env", "mi_env", "cmi_task", "mi_task")
QUOTES = {id: Quote(partial(_nats, id)) for id in _QUOTED} | {
    "u": Quote(lambda scenario: selected_in(scenario).u),
    "fitting": Quote(lambda scenario: Observer(selected_in(scenario)).fitting, whole=True),
    "selections": Quote(lambda scenario: 2 ** Observer(selected_in(scenario)).bits, whole=True),
}


def information(scenario: Scenario) -> BarChart:
    found = terms(scenario)
    nats = np.array([term.nats for term in found.values()])
    ceilings = np.array([term.bits * math.log(2) for term in found.values()])
    capped = ceilings > 0
    return BarChart(
        summary="The information in U and in W, by CMI and by MI, with CMI's ceilings",
        x=Axis("Information (nats)", (0.0, 1.55 * max(ceilings.max(), nats.max()))),
        ids=tuple(found),
        rows=tuple(term.label for term in found.values()),
        segments=(
            Segment("cmi", "About the selections", CMI.style.colour, nats * capped),
            Segment("mi", "About the data", MI.style.colour, nats * ~capped),
            Segment("room", "Room under the ceiling", GRID, np.maximum(ceilings - nats, 0)),
        ),
        totals=tuple(
            f"{term.text} ≤ {term.bits} ln 2" if term.bits else term.text for term in found.values()
        ),
        data={
            "term": list(found),
            "nats": nats,
            "standard_error": [term.error for term in found.values()],
            "ceiling": np.where(capped, ceilings, np.nan),
        },
    )


@dataclass(frozen=True)
class Level:
    number: int  # of its proposition
    equation: int  # the same, after Jensen's inequality
    name: str
    style: Style
    inequality: Inequality


def levels(scenario: Scenario) -> tuple[Level, Level]:
    point = point_of(scenario)
    return (
        Level(1, 24, "task", Style("#0067B1", weight=1.3), proposition_1(point)),
        Level(2, 25, "environment", Style("#C94F00", (4, 1.5), 1.3), proposition_2(point)),
    )


def inequalities(scenario: Scenario) -> LineChart:
    reach = max(scenario.n, scenario.m, 3)  # past both peaks
    x, lines = np.arange(-20 * reach, 20 * reach + 1) / 20, []
    for level in levels(scenario):
        one, thin = level.inequality, Style(level.style.colour, level.style.dash, 0.5)
        label = f"Prop. {level.number}: {level.name}"
        lines += [
            Line(f"proposition_{level.number}", label, x, one.expectation(x), level.style),
            Line(f"eq_{level.equation}", f"Eq. {level.equation}", x, one.after_jensen(x), thin),
        ]
    lowest = roomy_range(np.concatenate([line.y for line in lines]), log=True)[0]
    x_range = scenario.xrange or (-reach, reach)
    return LineChart(
        note="Δ is a test loss minus a training loss, ı the information density, and k is m for a "
        "task and n for the environment. The thin lines move E into the exponent.",
        summary="The left-hand sides of Propositions 1 and 2 stay at or below 1",
        x=Axis("λ: any real number", x_range, name="lambda"),
        y=Axis("E exp(λΔ − λ²/(2k) − ı)", (max(lowest, 1e-3), 2.0), True, name="mean"),
        lines=tuple(lines),
        shading=Shading("ruled out (above 1)", np.array(x_range, dtype=float), np.ones(2)),
    )
