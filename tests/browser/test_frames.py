"""A drag moves Plotly's own SVG elements. This fails if Plotly changes what that relies on."""

import pytest

from metabounds.core import Scenario
from metabounds.core.exports import export

COUNT_REDRAWS = """() => {
  const react = Plotly.react;
  window.redraws = 0;
  Plotly.react = (...given) => (window.redraws++, react(...given));
}"""
# These are the pixels of the line's end, of each of its markers, and of the plot area's left edge.
PLACES = """plot => {
  const line = plot.querySelector('.tracekl .js-line');
  const end = line.getPointAtLength(line.getTotalLength());
  const markers = [...plot.querySelectorAll('.tracekl .point')];
  const shifts = markers.map((marker) => marker.transform.baseVal[0].matrix);
  const left = plot.querySelector('.nsewdrag').x.baseVal.value;
  return [end.x, end.y, ...shifts.flatMap(({ e, f }) => [e, f]), left];
}"""


def test_a_frame_painted_without_plotly_is_what_plotly_draws(visit, tmp_path):
    scenario = Scenario(n=200, m=50, sweep="n=50,100,200", bounds="kl", drag="delta")
    (tmp_path / "figure.html").write_bytes(export(scenario, "html"))
    visitor = visit("/figure.html", tmp_path.as_uri(), offline=True)
    visitor.shows(scenario)
    page, slider = visitor.page, visitor.page.get_by_role("slider")
    visitor.drag(slider, (0.7, 0.5), (0.6, 0.5), release=False)
    before, box = visitor.plot.evaluate(PLACES), slider.bounding_box()
    page.evaluate(COUNT_REDRAWS)
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + box["height"] / 2, steps=3)
    painted = visitor.plot.evaluate(PLACES)
    assert page.evaluate("redraws") == 0
    assert len(painted) == 9 and painted != pytest.approx(before, abs=5)
    page.mouse.up()
    visitor.until(lambda: page.evaluate("redraws"))
    # Plotly rounds its margins to whole pixels.
    assert visitor.plot.evaluate(PLACES) == pytest.approx(painted, abs=1)
