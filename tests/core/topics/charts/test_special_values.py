"""A result that holds at a single α is drawn as a ring, and never as a valley in a line."""

import csv
import io
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from sites import curves_at

from metabounds.core import figure, table
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.analysis.maps import MapGrid
from metabounds.core.exports import export
from metabounds.core.live.dragging import frame_at, slider_frames, stages
from metabounds.core.live.encoding import encoded
from metabounds.core.live.html_export import with_drag_slider
from metabounds.core.live.payloads import payload_of
from metabounds.core.problems.bernoulli.parameters import Coins, collides
from metabounds.core.scenario import Scenario
from metabounds.core.site.scenes import painted_frames

SMALL = Scenario(n=20, m=5, sweep="alpha", bounds="kl,cmi,mi")


def lines_of(scenario):
    chart = figure(scenario)
    return {line.id: line for line in (*chart.lines, *chart.faint)}


def rings_of(line):
    return {x: y for x, y in zip(*line.rings, strict=True) if not np.isnan(y)}


def test_collisions_agree_with_listing_every_prediction():
    for n, m, alpha in product((1, 2, 3, 7), (1, 2, 4), (0, 0.04, 0.2, 0.3, 0.5, 0.75, 0.9, 1)):
        a, counts = Fraction(str(alpha)), {}
        for own, total in product(range(m + 1), range(n * m + 1)):
            counts.setdefault(a * n * own + (1 - a) * total, set()).add(own)
        assert collides(alpha, n, m) == any(len(each) > 1 for each in counts.values())


def test_a_general_alpha_is_general_at_every_size():
    asked = np.array([0, 0.01, 0.2, 0.37, 0.5, 0.99, 0.999])
    sizes = {"n": np.array([1, 99, 4, 63, 1, 1, 1]) * 10, "m": np.full(7, 1000)}
    general = Coins.alpha.general_values({"alpha": asked, **sizes}, with_terms=True)
    assert np.all((general != asked) & (np.abs(general - asked) < 1e-5))
    assert not collides(general[:, None], np.arange(1, 10_001), 1000).any()


@pytest.mark.parametrize("sweep", ["alpha", "alpha=0.1:0.9", "alpha=0.199,0.2,0.201"])
def test_the_line_passes_over_a_special_fraction_and_a_ring_marks_it(sweep):
    cmi = lines_of(SMALL.replace(sweep=sweep))["cmi"]
    assert rings_of(cmi)[0.2] == pytest.approx(0.909, abs=1e-3)
    assert np.interp([0.199, 0.201], cmi.x, cmi.y) == pytest.approx([1.277, 1.276], abs=1e-3)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"m": 30, "show": "gap", "bounds": "cmi,itmi,itmi_centred", "points": 11},
        {"page": "tightness", "figure": "task_level"},
    ],
)
def test_every_drawn_point_is_exact(changes):
    scenario = Scenario(**{"n": 20, "m": 5, "sweep": "alpha", "bounds": "kl,cmi"} | changes)
    part = "task" if "figure" in changes else "gap" if changes else "total"
    for id in scenario.bounds:
        line = lines_of(scenario)[id]
        for x, y in ((line.x, line.y), line.swept):
            assert y == pytest.approx(getattr(evaluate(scenario, alpha=x).bounds[id], part))


@pytest.mark.slow
def test_only_lines_that_jump_have_rings():
    lines = lines_of(SMALL.replace(show="gap", ghosts="n=20;m=50"))
    assert not lines["true_gap"].has_rings
    assert list(rings_of(lines["kl"])) == [0]  # the task-level KL is 0 only there
    assert 0.3 in rings_of(lines["ghost1_cmi"]) and 0.3 not in rings_of(lines["cmi"])
    assert lines_of(SMALL.replace(sweep="m=1:5"))["cmi"].rings is None


def test_a_drag_and_the_static_site_draw_what_the_figure_does():
    scenario = SMALL.replace(delta=0.01)
    for work in stages(scenario):
        for call in work.computations:
            call.run()
    frames = frame_at(scenario), slider_frames(SMALL, {}, "delta")
    cmi = lines_of(scenario)["cmi"]
    for each in map(encoded, (*frames, painted_frames(scenario, [], None))):
        at = {"delta": 0.01}
        np.testing.assert_array_equal(curves_at(each, at, "x")["cmi"], cmi.x)
        np.testing.assert_allclose(curves_at(each, at)["cmi"], cmi.y, rtol=1e-7)
        np.testing.assert_allclose(curves_at(each, at)["cmi-rings"], cmi.rings[1], rtol=1e-7)


def test_the_exported_slider_moves_rings_and_the_points_beside_them():
    scenario = SMALL.replace(sweep="alpha=0.1,0.2,0.3", bounds="mi", m=1, drag="n")
    frames = payload_of(with_drag_slider(figure(scenario), scenario))["slider"]["frames"]
    for n, is_special in ((4, True), (5, False)):  # αn/(1 − α) is whole at α = 0.2 and n = 4
        assert np.isfinite(curves_at(frames, {"n": n})["mi-rings"][1]) == is_special
        assert (curves_at(frames, {"n": n}, "x")["mi"][1] != 0.2) == is_special


def test_tables_keep_the_exact_value_and_the_csv_adds_the_line():
    scenario = SMALL.replace(sweep="alpha=0.199,0.2,0.201", alpha=0.2, bounds="cmi")
    assert table(scenario)["cmi"].tolist() == pytest.approx([1.277, 0.909, 1.276], abs=1e-3)
    _, row, _ = csv.DictReader(io.StringIO(export(scenario, "csv").decode()))
    assert list(row) == [
        "alpha",
        "true_loss",
        "cmi",
        "cmi_general_alpha",
        "cmi_general",
        "train_loss",
    ]
    assert (row["alpha"], row["cmi_general_alpha"]) == ("0.2", "0.200001")
    assert [float(row["cmi"]), float(row["cmi_general"])] == pytest.approx([0.909, 1.276], abs=1e-3)


def test_a_picture_has_the_rings_and_says_what_they_are():
    picture = export(SMALL, "svg").decode()
    assert 'id="cmi-rings"' in picture and 'id="true_loss-rings"' not in picture
    assert figure(SMALL).note.startswith("A ring is a bound's value at exactly that α")


@pytest.mark.parametrize("axes", [("alpha", "m"), ("n", "alpha")])
def test_no_cell_of_a_map_lies_on_a_special_fraction(axes):
    scenario = Scenario(page="regimes", figure="ratio", bounds="cmi", cells=6, m=5)
    points = MapGrid.of(scenario.replace(map_x=axes[0], map_y=axes[1])).points
    assert not collides(points["alpha"], points.get("n", 200), points.get("m", 5)).any()
    assert np.unique(points["alpha"]) == pytest.approx([0, 0.2, 0.5, 0.6, 0.8, 1], abs=1e-5)


@pytest.mark.parametrize("format", ["txt", "caption.tex", "tex", "table.csv"])
def test_exported_slopes_say_that_they_depend_on_alpha(format):
    rates = Scenario(page="tightness", figure="rates", vary="m", bounds="kl,cmi", n=20, m=20)
    assert b"slopes hold only at exactly" in export(rates, format)
    assert b"very different at special values" in export(rates.replace(alpha=0.49), format)
    assert b"prediction" not in export(rates.replace(bounds="kl"), format)


def test_the_slope_quoted_beside_one_half_is_the_general_one():
    rates = Scenario(page="tightness", figure="rates", vary="m", bounds="cmi")
    assert "CMI's task part is −0.82 there, but −0.38 at α = 0.499999." in figure(rates).note
    assert figure(rates.replace(alpha=0.49)).texts[-1] == "● −0.38"
