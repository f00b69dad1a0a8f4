"""What a reader must know about users' own bounds."""

from collections.abc import Iterable

from ...analysis.ranking import Ranking, Standing, ranking
from ...bounds.bound import Bound
from ...bounds.user import TYPED_ID, TYPED_LABEL
from ...scenario import Scenario, posed_problem
from ...support.wording import listed


def typed_in_words(scenario: Scenario, shown: Iterable[str]) -> str:
    """Its formula, for a caption, if it is among the bounds `shown`."""
    text = scenario.get(TYPED_ID)
    return f"{TYPED_LABEL} = {text}." if text and TYPED_ID in shown else ""


def unsplit(scenario: Scenario) -> list[Standing]:
    """The bounds that give one value, and no levels."""
    return [entry for entry in ranking(scenario).standings if not entry.split.is_split]


def has_no_levels(scenario: Scenario, bound: Bound) -> str:
    """Return why a figure of the two levels leaves out a bound, for its `View.leaves_out`."""
    return "with no split into two levels"


def below_the_truth(scenario: Scenario, ranked: Ranking) -> str:
    """A bound on the loss may still hold there with a large δ, so this is no verdict."""
    if not ranked.truth:
        return ""
    least = ranked.truth.value - posed_problem(scenario).rounding
    labels = [
        x.bound.label for x in ranked.standings if x.bound.is_claimed and x.split.value < least
    ]
    return f"Below the true loss here: {listed(labels)}." if labels else ""
