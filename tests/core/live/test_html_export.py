"""`drag` gives the HTML export a slider, and changes nothing else."""

import json

import numpy as np
import pytest
from sites import curves_at, row_of

from metabounds.core import Scenario
from metabounds.core.exports import export
from metabounds.core.live.payloads import shown_of

SMALL = Scenario(n=6, m=4, sweep="n=1:8", bounds="kl,mi", show="gap", ghosts="m=4;delta=0.1")


def exported(scenario, **choices):
    text = export(scenario, "html", **choices).decode().partition('id="payloads">')[2]
    [payload] = json.loads(text.partition("</script>")[0])
    return payload


@pytest.mark.parametrize("name", ["m", "delta", "alpha"])
def test_drag_leaves_the_figure_itself_alone(name):
    dragged = SMALL.replace(drag=name)
    assert shown_of(dragged).payload == shown_of(SMALL).payload
    for format in ("csv", "txt"):
        assert export(dragged, format) == export(SMALL, format)


def test_the_exported_axis_has_room_for_every_frame():
    scenario = Scenario(page="tightness", figure="task_level", n=6, m=4, sweep="n=1:8", bounds="kl")
    payload = exported(scenario.replace(drag="m"))
    frames = payload["slider"]["frames"]
    heights = np.array([[*curves_at(frames, {"m": m}).values()] for m in frames["stops"]["m"]])
    low, high = 10 ** np.array(payload["spec"]["layout"]["yaxis"]["range"])
    assert low <= np.nanmin(heights) and np.nanmax(heights) <= high
    assert np.nanmin(heights) < 10 ** exported(scenario)["spec"]["layout"]["yaxis"]["range"][0]


def test_the_exported_note_stays_true_while_the_slider_moves():
    assert exported(SMALL)["note"] == "Faint lines: δ = 0.1."
    note = exported(SMALL.replace(drag="m"))["note"]
    assert note == "Faint lines: m = 4, δ = 0.1. The shading does not apply to them."
    assert "shading" not in exported(SMALL.replace(drag="m"), leave_out="vacuous")["note"]


def test_the_vacuous_region_can_appear_in_a_frame():
    scenario = Scenario(page="formulas", show="gap", yrange="0.01,0.5", drag="train_loss")
    frames = exported(scenario)["slider"]["frames"]
    for loss, is_shaded in ((0.1, False), (0.9, True)):
        shapes = row_of(frames, frames["marks"], {"train_loss": loss})["shapes"]
        assert any(shape["name"] == "region" for shape in shapes) == is_shaded
