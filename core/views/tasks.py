"""A small picture of the environment."""

from ..figures.description import Axis, StemChart
from ..scenario import Scenario


def tasks(scenario: Scenario) -> StemChart:
    environment = scenario.environment
    assert environment is not None
    return StemChart(
        title=scenario.title,
        summary="Each task's probability, at its mean",
        x=Axis(
            "Task's mean μ", (-0.04, 1.04), ticks=((0, "0"), (0.5, "0.5"), (1, "1")), name="mean"
        ),
        y=Axis("Probability", (0.0, 1.15 * max(environment.probs)), name="probability"),
        xs=environment.mu,
        ys=environment.p,
    )
