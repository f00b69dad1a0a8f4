"""Pins, the frames of `drag`, and links."""

import numpy as np
import pytest

from metabounds.core import InputError, figure
from metabounds.core.analysis.evaluation import drag_values, sweep_needs
from metabounds.core.files.links import (
    from_query,
    is_local_only,
    link,
    qr_code,
    to_query,
    with_host,
)
from metabounds.core.live.html_export import with_drag_slider
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.setting import pinned
from metabounds.core.support.memo import clear_caches
from metabounds.core.topics.lookup import workload

SMALL = Scenario(n=6, m=4, sweep="n=1:8")
DRAGS = [
    start.replace(drag=name)
    for start in (SMALL, Scenario(page="formulas", show="gap", sweep="n=1:500", n=500))
    for name in start.sliders
]


def heights(lines):
    return np.array([line.y for line in lines])


def test_a_pin_is_the_pinned_figure_and_the_note_says_how_it_differs():
    later = SMALL.replace(ghosts=pinned(SMALL), m=9, delta=0.001)
    chart = figure(later)
    assert np.array_equal(heights(chart.faint), heights(figure(SMALL).lines))
    assert chart.note == "Faint lines: m = 4, δ = 0.05."
    assert len(figure(later.replace(bounds=["kl"])).faint) == 3


def test_the_oldest_pin_gives_way_and_pins_survive_a_link():
    scenario = Scenario()
    for change in (
        {"m": 1},
        {"m": 2},
        {"m": None},
        {"m": None},
        {"probs": [1, 2], "means": [0, 1]},
    ):
        scenario = scenario.replace(**change)
        scenario = scenario.replace(ghosts=pinned(scenario))
    query = to_query(scenario)
    assert query["ghosts"] == "probs=1,2;means=0,1|default|m=2"
    assert from_query(Scenario(), query) == (scenario, [])


@pytest.mark.parametrize("text", ["m=0", "title=a", "ghosts=m=1", "m", "m=1|m=2|m=3|m=4"])
def test_bad_pins_are_refused(text):
    with pytest.raises(InputError, match="ghosts"):
        Scenario(ghosts=text)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", DRAGS, ids=lambda s: f"{s.page} {s.drag}")
def test_a_frame_is_the_figure_that_releasing_there_gives(scenario):
    chart = with_drag_slider(figure(scenario), scenario)
    frames = list(chart.slider.frames())
    assert len(frames) == len(chart.slider.values) >= 8
    for place in (1, len(frames) // 2, -1):
        released = figure(scenario.replace(**{scenario.drag: chart.slider.values[place]}))
        assert [line.label for line in frames[place].lines] == [
            line.label for line in released.lines
        ]
        assert np.allclose(
            heights(frames[place].lines), heights(released.lines), 1e-12, 0, equal_nan=True
        )
        assert frames[place].y == chart.y


def test_the_workload_counts_pins_and_frames():
    clear_caches()
    plain, haunted = workload(SMALL), workload(SMALL.replace(ghosts="m=3"))
    assert set(haunted.computations) == {*plain.computations, *sweep_needs(SMALL.replace(m=3))}
    dragged = SMALL.replace(drag="alpha")
    at_each_stop = {x for a in drag_values(dragged) for x in sweep_needs(SMALL.replace(alpha=a))}
    assert set(workload(dragged, frames=True).computations) == at_each_stop
    quick = workload(SMALL.replace(drag="delta"), frames=True)
    assert set(quick.computations) == set(sweep_needs(SMALL))


def test_which_addresses_other_devices_can_reach():
    local = ("localhost:8501", "127.0.0.1", "[::1]:80", "0.0.0.0:8501", "a.localhost")
    assert all(is_local_only(f"http://{host}/") for host in local)
    assert not any(
        is_local_only(f"http://{host}/") for host in ("192.168.1.20:8501", "hall.example")
    )
    assert is_local_only("127.0.0.1", listening=True)
    assert not is_local_only("0.0.0.0", listening=True)


def test_a_link_at_another_address():
    moved = with_host("http://localhost:8501/formulas", " hall.example ")
    assert (
        link(moved, {"title": "a&b", "bounds": "kl,mi"})
        == "http://hall.example:8501/formulas?title=a%26b&bounds=kl,mi"
    )
    with pytest.raises(InputError, match="address must be"):
        with_host(moved, "a b/c")
    with pytest.raises(InputError, match="too long for a QR code"):
        qr_code("x" * 3000)
