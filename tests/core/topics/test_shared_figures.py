import math
import re
from itertools import pairwise

import numpy as np
import pytest
from support import ALL_BOUNDS

from metabounds.core import BOUNDS, figure, kl_inverse, table, to_plotly
from metabounds.core.analysis.ranking import ranked_rows
from metabounds.core.figures.axes import place_labels
from metabounds.core.problems.bernoulli.parameters import PRESETS
from metabounds.core.scenario import Scenario
from metabounds.core.support.wording import exact, number
from metabounds.core.topics.lookup import matching_preset
from metabounds.core.topics.model.quotes import worked_bound, worked_truth
from metabounds.core.topics.text.notes import curve_notes
from metabounds.core.topics.text.takeaway import curves_takeaway

SMALL = Scenario(n=20, m=10, sweep="n=1,5,20")
CONSTANT = SMALL.replace(probs=[1], means=[1], show="gap")


def notes(scenario):
    return " ".join(curve_notes(scenario, figure(scenario)))


def at_preset(id):
    return Scenario(**PRESETS[id].view | PRESETS[id].values)


def test_the_opening_figure():
    chart = figure(Scenario())
    assert (
        " ".join(line.id for line in chart.lines)
        == "true_loss catoni kl pentina rothfuss cmi mi itmi train_loss"
    )
    assert (chart.x.log, chart.y.log, chart.rule.x) == (True, True, 200)
    assert all(line.style.weight < chart.lines[0].style.weight for line in chart.lines[1:])
    assert {entry.id for entry in chart.legend} == {*BOUNDS, "alone", "floor"}
    assert len(to_plotly(chart).data) == 9


def test_the_legend_sets_apart_the_bounds_that_a_problem_cannot_draw():
    chart = figure(Scenario(problem="rules", bounds=list(BOUNDS)))
    blank = {line.id for line in chart.lines if np.isnan(line.y).all()}
    assert "cmi" in blank
    assert {x.id for x in chart.legend if x.is_idle} == blank
    assert {x.id for x in chart.legend if x.group == "No curve for this problem"} == blank
    assert not any(entry.is_idle for entry in figure(Scenario()).legend)


@pytest.mark.parametrize("id", ["parts", "plane"])
def test_plotly_accepts_the_other_figures(id):
    assert (
        to_plotly(figure(Scenario(page="formulas", figure=id, title="<b>"))).layout.title.text
        == "&lt;b&gt;"
    )


def test_gaps_and_their_vacuous_region_are_measured_from_the_training_loss():
    rows, chart = table(SMALL), figure(SMALL.replace(show="gap"))
    for line in chart.lines:
        column = "true_loss" if line.id == "true_gap" else line.id
        assert line.y == pytest.approx(rows[column] - rows["train_loss"])
    assert chart.shading.y == pytest.approx(1 - rows["train_loss"])


def test_no_two_bounds_share_a_colour_or_a_dash():
    styles = [bound.style for bound in BOUNDS.values()]
    assert len({s.colour for s in styles}) == len({s.dash for s in styles}) == len(styles)


@pytest.mark.parametrize("bounds", [ALL_BOUNDS[:13], ALL_BOUNDS], ids=["roomy", "crowded"])
def test_labels_keep_their_order_and_their_distance(bounds):
    labels = place_labels(figure(SMALL.replace(bounds=bounds)), spacing=0.07)
    assert len(labels) == len(bounds) + 2
    assert 0 <= labels[0].height < labels[-1].height <= 1 + 1e-12
    for below, above in pairwise(labels):
        assert below.line.y[-1] <= above.line.y[-1]
        assert above.height - below.height >= min(0.07, 1 / len(labels)) - 1e-12


@pytest.mark.parametrize("change", [{"kl_env": 0}, {"kl_task": 1}, {"sweep": "kl_env"}])
def test_what_if_curves_are_marked(change):
    scenario = SMALL.replace(**change)
    marked = [line.id for line in figure(scenario).lines if "what-if" in line.label]
    assert marked == ["catoni", "kl", "pentina", "rothfuss"]
    assert "no guarantee for this learner" in notes(scenario)
    assert "what-if" not in notes(SMALL)


def test_the_ranked_table():
    rows = ranked_rows(SMALL.replace(n=1, bounds=["kl", "amit_meir", "mi"]))
    numbers = table(SMALL).iloc[0]
    assert [row["Bound"] for row in rows] == ["True loss", "MI", "kl", "Amit–Meir"]
    ratio = (numbers["mi"] - numbers["train_loss"]) / (numbers["true_loss"] - numbers["train_loss"])
    assert rows[1]["Gap ÷ true gap"] == number(ratio, 3)
    assert (rows[2]["Vacuous"], rows[3]["Value"]) == ("yes", "–")
    assert rows[2]["Guarantee"] == "with probability 1 − δ"


def test_a_true_gap_of_zero():
    assert {row["Gap ÷ true gap"] for row in ranked_rows(CONSTANT)} == {"–"}
    assert figure(CONSTANT).lines[0].label == "True gap = 0"
    assert "log axis cannot show 0" in notes(CONSTANT)
    assert "log axis" not in notes(CONSTANT.replace(yscale="linear"))


def test_captions_read_the_order_off_the_numbers():
    assert "the closest bound, ITMI," in curves_takeaway(SMALL)
    assert "the closest bounds, MI and ITMI," in curves_takeaway(SMALL.replace(n=1, m=1))
    fig_2 = at_preset("fig2")
    assert "ITMI < MI < CMI, which differs from the paper" in notes(fig_2)
    assert "Fig. 2" not in notes(SMALL)


def test_jaggedness_is_explained_only_where_it_shows():
    assert "jagged" in notes(Scenario(n=20, m=50, sweep="alpha"))
    assert "jagged" in notes(Scenario(n=20, m=20, alpha=0.3, sweep="n=1:30"))
    for preset in ("varied", "opposite", "rare"):
        assert "jagged" not in notes(at_preset(preset))


def test_with_dependent_data_only_the_chromatic_bound_is_a_guarantee():
    dependent = Scenario(page="formulas", chi_tasks=50)
    assert "the lowest proven bound, Chromatic," in curves_takeaway(dependent)
    guaranteed = [row["Bound"] for row in ranked_rows(dependent) if "none" not in row["Guarantee"]]
    assert guaranteed == ["Chromatic"]
    assert "none" not in str(ranked_rows(SMALL.replace(chi_tasks=2)))


@pytest.mark.parametrize("name", ["c1", "c2"])
def test_the_usual_sweep_of_a_constant_shows_its_minimum(name):
    chart = figure(Scenario(page="formulas", n=10**6, m=10**5, sweep=name, bounds="catoni"))
    assert 0 < chart.lines[-1].y.argmin() < len(chart.lines[-1].y) - 1


def test_a_point_outside_a_typed_sweep_does_not_stretch_it():
    scenario = SMALL.replace(n=5000)
    assert figure(scenario).x.range == (1, 20)
    assert "lies outside the sweep" in notes(scenario)


@pytest.mark.parametrize("id", PRESETS)
def test_a_preset_is_recognised(id):
    assert matching_preset(at_preset(id)) == id


def test_the_marked_constants_are_the_lowest_point_of_the_plane():
    scenario = Scenario(page="formulas", figure="plane")
    chart = figure(scenario)
    row, column = np.unravel_index(chart.values.argmin(), chart.values.shape)
    best = chart.marks[-1]
    assert "hindsight" in best.label
    assert (best.x, best.y) == pytest.approx((chart.xs[column], chart.ys[row]), rel=0.1)
    assert chart.values.min() >= table(scenario)["catoni_tuned"][0]


def evaluate_latex(latex):
    text = re.sub(r"\\left|\\right|\\;|\{,\}", "", latex).replace(r"\mathrm{kl}^{-1}", "inverse")
    text = re.sub(r"\\cdot|\\times", "*", text).replace("^", "**").replace("}{", ")/(")
    text = text.replace(r"\frac", "").replace("\\", "").replace("{", "(").replace("}", ")")
    return eval(text, {"ln": math.log, "sqrt": math.sqrt, "inverse": kl_inverse})


@pytest.mark.parametrize("id", ["true_loss", *ALL_BOUNDS])
def test_a_written_formula_gives_the_number_beside_it(id):
    scenario = Scenario(
        n=1500, m=12, alpha=0.3, delta=3e-7, chi_tasks=2.5, chi_samples=4, bounds=ALL_BOUNDS
    )
    worked = worked_truth(scenario) if id == "true_loss" else worked_bound(scenario, id)
    assert evaluate_latex(worked.numbers) == pytest.approx(table(scenario)[id][0], rel=2e-4)
    for forms in (step.split(" = ") for step in worked.where):
        if len(forms) == 4 and r"\inf" not in forms[1]:
            assert evaluate_latex(forms[2]) == pytest.approx(evaluate_latex(forms[3]), rel=2e-4)


def test_numbers_are_written_for_readers():
    values = (0, 0.163545, 1500, 1.1e-8, 1e9, 0.99999876)
    assert [number(x) for x in values] == ["0", "0.1635", "1,500", "1.1×10⁻⁸", "10⁹", "0.999999"]
    assert exact(123_456_789) == "123,456,789"
