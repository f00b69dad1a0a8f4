"""Frames survive their encoding, and whatever stays still is sent once."""

import numpy as np
import pytest
from sites import curves_at, row_of

from metabounds.core import Scenario, figure
from metabounds.core.live.encoding import Frames, Indexed, encoded
from metabounds.core.live.payloads import payload_of

STOPS = {"a": [1, 2], "b": [10, 20, 30]}
X = np.array([1 + 1e-12, 1 + 2e-12])


def test_a_table_is_only_over_the_sliders_that_change_it():
    a, b, x = np.meshgrid(*STOPS.values(), X, indexing="ij")
    heights = {"both": a + b, "second": b, "neither": np.where(x == X[0], np.nan, 0.5)}
    takeaways = Indexed(["low", "high"], np.array([[0, 0, 0], [1, 1, 1]]))
    frames = encoded(Frames(STOPS, X, heights, other_x={"both": x}, takeaways=takeaways))
    overs = {id: curve["y"]["over"] for id, curve in frames["curves"].items()}
    assert overs == {"both": ["a", "b"], "second": ["b"], "neither": []}
    assert "x" not in frames["curves"]["both"]
    at = {"a": 2, "b": 20}
    expected = {"both": [22, 22], "second": [20, 20], "neither": [np.nan, 0.5]}
    np.testing.assert_equal(curves_at(frames, at), expected)
    assert row_of(frames, frames["x"], at).tolist() == X.tolist()
    assert row_of(frames, frames["takeaway"], at) == "high"


@pytest.mark.parametrize(
    "height, precision",
    [(0.1, "32"), (0, "32"), (np.inf, "32"), (np.nan, "32"), (1e-42, "64"), (1e60, "64")],
)
def test_a_height_beyond_single_precision_is_not_lost(height, precision):
    frames = encoded(Frames({}, X, {"curve": np.array([height, 1])}))
    assert f"float{precision}" in frames["curves"]["curve"]["y"]
    np.testing.assert_allclose(curves_at(frames, {})["curve"], [height, 1], rtol=1e-7)


@pytest.mark.parametrize("view", ["hyper", "posteriors", "svgd"])
def test_the_frames_of_a_figures_slider_are_exact(view):
    scenario = Scenario(page="gibbs", figure=view, counts="0,2,4", m=4, particles=5)
    slider = payload_of(figure(scenario))["slider"]
    frames, name = slider["frames"], slider["name"]
    move = {name: frames["stops"][name][1]}
    for line in figure(scenario.replace(**move)).lines:
        np.testing.assert_array_equal(curves_at(frames, move, "x")[line.id], line.x)
        np.testing.assert_array_equal(curves_at(frames, move)[line.id], line.y)
        assert curves_at(frames, move, "label")[line.id] == line.label
