"""`to_matplotlib` draws into the user's Axes, under the user's rcParams."""

import io

import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from metabounds.core import BOUNDS, Scenario, figure, to_matplotlib

CURVES = Scenario(m=3, sweep="n=1:300", points=6, bounds="kl,mi", title="$1 or $\\two, C₁")
OTHER_KINDS = [
    CURVES.replace(figure="parts"),
    Scenario(figure="environment"),
    Scenario(page="formulas", figure="plane"),
    Scenario(page="tightness", m=3, bounds="kl"),
    Scenario(page="regimes", figure="ratio", cells=3),
    Scenario(page="supersample"),
]


@pytest.mark.filterwarnings("error")  # a glyph that the user's font lacks would warn
def test_curves_follow_the_rcparams_and_can_be_changed_afterwards():
    mine = {"font.family": "STIXGeneral", "font.size": 14, "lines.linewidth": 3, "axes.grid": False}
    with matplotlib.rc_context(mine):
        before, canvas = dict(matplotlib.rcParams), Canvas((10, 4))
        other, ax = canvas.subplots(1, 2)
        [own] = ax.plot([1, 9], [0.5, 0.5], label="Measured")
        place, chart = ax.get_position().bounds, figure(CURVES)
        assert to_matplotlib(chart, ax=ax) is ax
        assert dict(matplotlib.rcParams) == before
        canvas.savefig(io.BytesIO(), format="png")  # as mathematics, its title would fail
    assert (canvas.axes, canvas.texts, other.has_data()) == ([other, ax], [], False)
    assert ax.get_position().bounds == place and own in ax.lines
    drawn = {line.get_label(): line for line in ax.lines}
    for line in chart.lines:
        assert drawn[line.label].get_ydata() == pytest.approx(line.y)
    assert drawn["kl"].get_linewidth() == 3 * BOUNDS["kl"].style.weight
    assert [x.get_text() for x in ax.get_legend().texts] == [
        "Measured",
        "True loss",
        "kl",
        "MI",
        "Training loss",
    ]
    label = ax.xaxis.label
    assert (label.get_text(), label.get_size(), label.get_name()) == (
        chart.x.label,
        14,
        "STIXGeneral",
    )
    assert (ax.get_title(), ax.get_xscale(), ax.get_ylim()) == (CURVES.title, "log", chart.y.range)
    assert not any(line.get_visible() for line in ax.get_xgridlines())


@pytest.mark.slow
@pytest.mark.parametrize("scenario", OTHER_KINDS, ids=lambda x: f"{x.page} {x.figure}")
def test_every_kind_fits_a_constrained_layout(scenario):
    canvas = Canvas((6, 4), layout="constrained")
    ax = to_matplotlib(figure(scenario), canvas.add_subplot())
    canvas.draw_without_rendering()
    assert ax.has_data() and canvas.axes == [ax]
    box, page = ax.get_tightbbox(), canvas.bbox.padded(2)
    assert page.contains(*box.min) and page.contains(*box.max)


def test_without_axes_it_makes_a_pyplot_figure_in_the_users_style():
    with pyplot.style.context(["dark_background", {"text.usetex": True}]):
        ax = to_matplotlib(figure(CURVES), leave_out="point")
    try:
        assert ax.figure is pyplot.gcf()
        assert not any(text.get_usetex() for text in ax.findobj(Text) if text.get_text())
        assert "n = 200" not in [text.get_text() for text in ax.texts]
        assert {line.get_gid(): line.get_color() for line in ax.lines}["true_loss"] == "#FAFAFA"
    finally:
        pyplot.close(ax.figure)


def test_every_bound_shows_as_a_formula_with_no_name_left_unfilled():
    for bound in BOUNDS.values():
        latex = bound._repr_latex_()
        assert latex.startswith("$$") and " * " not in latex
        assert not any(f"<{name}>" in latex for name in (*bound.reads, *bound.named))
    assert r"\text{where }&a_1 = \frac{{C_1}\,\ln({C_1})}" in BOUNDS["catoni"]._repr_latex_()
