"""The two calculators of `/formulas` for the KL divergence between Gaussians.

Q is the posterior and P the prior. An isotropic Gaussian has one width (standard deviation) κ in
all d dimensions, and a factorised one has its own mean and width in each coordinate. Guan & Lu's
slides misprint both formulas: one lacks d, and the other a −1 in each coordinate. The figures draw
only the right value, and the printed one is in their notes and CSV files. A scenario is the page's
checked values.
"""

from dataclasses import replace
from decimal import ROUND_CEILING, Context, Decimal

import numpy as np

from ...bounds.gaussians import coordinate_kls, isotropic_kl, spread_kl
from ...figures.axes import fitted_axis
from ...figures.description import Axis, BarChart, Figure, Line, LineChart, Rule, Segment
from ...figures.style import Style
from ...scenario import Scenario
from ...support.arrays import Floats
from ...support.wording import exact, number
from ..model.view import View
from .parameters import GAUSSIAN_LISTS

_MOST_BARS = 7


def calculated_kl(scenario: Scenario) -> float:
    """Return the shown figure's KL, for use in the bounds.

    It has six digits, and is rounded up so that no bound gains from the rounding.
    """
    kl = (
        _coordinates(scenario)[0].sum()
        if scenario.figure == "factorised"
        else _isotropic_kl(scenario)
    )
    return float(Context(6, ROUND_CEILING).plus(Decimal(repr(float(kl)))))


def _isotropic_kl(
    scenario: Scenario, d: int | None = None, kappa_q: Floats | None = None
) -> Floats:
    """Return the KL between the two isotropic Gaussians.

    `d` and `kappa_q` replace the scenario's dimension and posterior width. With d = 1, the result
    is what the slides print.
    """
    width = scenario.gauss_kappa_q if kappa_q is None else kappa_q
    return isotropic_kl(
        scenario.gauss_norm**2, d or scenario.gauss_d, width, scenario.gauss_kappa_p
    )


def _draw_isotropic(scenario: Scenario) -> Figure:
    """Return the chart of the KL against the posterior's width."""
    posterior, prior = scenario.gauss_kappa_q, scenario.gauss_kappa_p
    ends = min(posterior / 2, prior / 20), max(1.3 * posterior, 2.5 * prior)
    x = np.union1d(np.geomspace(*ends, 161), [posterior, prior])
    kl = _isotropic_kl(scenario, None, x)
    return LineChart(
        summary="The KL between two isotropic Gaussians, against the posterior's width",
        x=Axis(scenario.number("gauss_kappa_q").caption, ends, log=True, name="gauss_kappa_q"),
        y=replace(fitted_axis("KL(Q ‖ P) (nats)", kl, "", False, None, True), name="kl"),
        lines=(Line("kl", "KL", x, kl, Style("#0067B1", weight=1.5)),),
        rule=Rule(f"κ(Q) = {exact(posterior)}", posterior),
        data={"gauss_kappa_q": x, "kl": kl, "on_slides": _isotropic_kl(scenario, 1, x)},
    )


def _isotropic_takeaway(scenario: Scenario) -> str:
    """Return sentences on the KL, and on the amount that would remain with equal widths."""
    kl, means = (
        float(_isotropic_kl(scenario)),
        _isotropic_kl(scenario, None, np.array(scenario.gauss_kappa_p)),
    )
    return (
        f"The KL divergence is **{number(kl, 5)} nats**. The distance between the means accounts "
        f"for {number(float(means))}, and any difference in width adds the rest, in proportion to "
        "the dimension d."
    )


def _isotropic_notes(scenario: Scenario, figure: LineChart) -> list[str]:
    """Return a note on what the slides' missing d does to this KL."""
    printed = float(_isotropic_kl(scenario, 1))
    effect = (
        "That changes nothing here."
        if printed == _isotropic_kl(scenario)
        else f"They would give {number(printed, 5)} nats, which is too small for a valid bound."
    )
    return [f"Guan & Lu's slides leave the dimension d out of this formula. {effect}"]


def _coordinates(scenario: Scenario) -> tuple[Floats, Floats]:
    """Return each coordinate's KL, and the amount of it that is due to the widths alone."""
    mu, sigma, mu_p, sigma_p = np.broadcast_arrays(*(scenario[name] for name in GAUSSIAN_LISTS))
    return coordinate_kls(mu, sigma, mu_p, sigma_p), spread_kl(sigma, sigma_p)


def _draw_factorised(scenario: Scenario) -> BarChart:
    """Return stacked bars for the coordinates' KLs, and for their sum.

    If there are too many coordinates, the costliest keep their bars, and the rest share one.
    """
    kls, widths = _coordinates(scenario)
    d = len(kls)
    with_bar = np.sort(np.argsort(-kls, kind="stable")[: d if d <= _MOST_BARS else _MOST_BARS - 1])
    # Each row has a mask of the coordinates that it adds up.
    rows = {f"Coordinate {k + 1}": np.arange(d) == k for k in with_bar.tolist()}
    if d > len(with_bar):
        rows[f"The other {d - len(with_bar):,}"] = ~np.isin(np.arange(d), with_bar)
    rows["KL: their sum"] = np.ones(d, dtype=bool)
    masks = np.array(list(rows.values()))
    totals = masks @ kls
    return BarChart(
        summary="The KL between two factorised Gaussians, coordinate by coordinate",
        x=Axis("KL(Q ‖ P) (nats)", (0.0, 1.15 * float(totals[-1]) or 1.0)),
        ids=tuple(rows),
        rows=tuple(rows),
        segments=(
            Segment("means", "From the means", "#0067B1", masks @ (kls - widths)),
            Segment("widths", "From the widths", "#8CC3E8", masks @ widths),
        ),
        totals=tuple(number(total) for total in totals.tolist()),
        data={"coordinate": np.arange(1.0, d + 1), "from_means": kls - widths}
        | {"from_widths": widths, "kl": kls, "on_slides": kls + 0.5},
    )


def _factorised_takeaway(scenario: Scenario) -> str:
    """Return sentences on the total KL, and on the costliest coordinate if they differ."""
    kls = _coordinates(scenario)[0]
    text = f"The KL divergence is **{number(float(kls.sum()), 5)} nats**."
    if np.all(kls == kls[0]):
        return text
    return f"{text} Coordinate {np.argmax(kls) + 1} adds the most, {number(float(kls.max()))}."


def _factorised_notes(scenario: Scenario, figure: BarChart) -> list[str]:
    """Return a note on how much the slides' missing −1 adds."""
    kls = _coordinates(scenario)[0]
    return [
        "Guan & Lu's slides leave a −1 out of this formula in each coordinate. That adds d/2 = "
        f"{exact(len(kls) / 2)} nats, even when the posterior is the prior."
    ]


ISOTROPIC = View(
    name="One width (isotropic)",
    draw=_draw_isotropic,
    takeaway=_isotropic_takeaway,
    subject=lambda scenario: (
        "KL(Q ‖ P) for isotropic Gaussians Q around θ and P around 0, against Q's width."
    ),
    notes=_isotropic_notes,
    caption_names=("gauss_d", "gauss_norm", "gauss_kappa_q", "gauss_kappa_p"),
    bounds=lambda scenario: [],
)
FACTORISED = View(
    name="A width per coordinate",
    draw=_draw_factorised,
    takeaway=_factorised_takeaway,
    subject=lambda scenario: "KL(Q ‖ P) for factorised Gaussians, by coordinate.",
    notes=_factorised_notes,
    caption_names=GAUSSIAN_LISTS,
)
