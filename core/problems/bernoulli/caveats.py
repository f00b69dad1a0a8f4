"""What a reader could misread in the coins' information terms."""

from fractions import Fraction

import numpy as np

from ...bounds.catalogue import BOUNDS
from ...bounds.families import INFORMATION
from ...figures.description import LineChart
from ...support.parameters import Values
from ...support.wording import exact

_WHY_JAGGED = (
    "When αn/(1 − α) is a simple fraction, many data sets give the same prediction, which then "
    "reveals less about them."
)


def in_a_dip(values: Values) -> list[str]:
    """Warns if αn/(1 − α) has a small denominator, since many data sets then give one output."""
    alpha = Fraction(str(values.alpha))
    if not (0 < alpha < 1 and (alpha * values.n / (1 - alpha)).denominator <= 4):
        return []
    return [
        f"At α = {exact(values.alpha)} many data sets share an output, so information at the "
        "task level can be far lower than at a nearby α, and rise with n."
    ]


def neighbours(values: Values) -> dict[str, tuple[float, float]]:
    """The slider's next stops, where other data sets share an output."""
    below, above = (round(values.alpha + step, 6) for step in (-0.01, 0.01))
    return {"alpha": (below, above)} if below > 0 and above < 1 else {}


def along_curves(values: Values, chart: LineChart) -> list[str]:
    """Return notes on why these curves jump along α, or along n."""
    alpha, notes = Fraction(str(values.alpha)), []
    drawn = [line for line in chart.lines if line.id in BOUNDS]
    informed = [line for line in drawn if BOUNDS[line.id].family is INFORMATION]
    ringed = [x[~np.isnan(y)] for x, y in (line.rings for line in informed if line.rings)]
    if any(np.any(alphas > 0) for alphas in ringed):
        notes.append(
            f"The information bounds are jagged in α. {_WHY_JAGGED} The smallest change of α "
            "undoes that. There are more such fractions than rings: type an α to see its value."
        )
    # Along n, only an α whose fraction can cancel against n makes the collisions vary.
    varies = chart.x.name == "n" and alpha.denominator - alpha.numerator > 1
    heights = [line.y for line in informed]
    if varies and any(np.any(y[1:-1] < 0.995 * np.minimum(y[:-2], y[2:])) for y in heights):
        notes.append(
            f"The information bounds really are jagged in n. {_WHY_JAGGED} A dip belongs to the "
            "single n at its bottom, and the curve skips other values of n that dip too."
        )
    if chart.x.name == "alpha" and values.bounds and chart.x.range[0] == 0:
        notes.append(
            "At α = 0 the learner ignores its task's data, so the task-level terms jump to 0."
        )
    return notes
