"""The details of Plotly and Matplotlib that we rely on, although neither promises them.

Our Python code uses no private member of either library. It does rely on the files that they ship
and on the form of two of Matplotlib's outputs, so these tests fail if a release changes those.
"""

import pytest
from plotly.offline import get_plotlyjs

from metabounds.core import InputError, Scenario, figure
from metabounds.core.exports import export
from metabounds.core.figures.paper.fonts import typeface
from metabounds.core.figures.paper.formulas import check_formula
from metabounds.core.figures.screen.browser import plotly_js


def test_plotly_keeps_its_script_where_we_serve_it_from():
    assert plotly_js().read_text(encoding="utf-8") == get_plotlyjs()


@pytest.mark.parametrize("font", ["sans", "serif", "times"])
def test_matplotlib_ships_every_font_file(font):
    paths = [path for family in typeface(font).families for path in family.files.values()]
    assert paths
    assert all(path.is_file() for path in paths)


def test_the_cause_can_be_cut_out_of_matplotlibs_message_about_a_formula():
    with pytest.raises(InputError, match=r"cannot be typeset: Unknown symbol: \\nope[^\n]*\.$"):
        check_formula(r"$\nope$")


def test_matplotlibs_svg_has_the_style_element_that_takes_our_fonts():
    assert b"@font-face" in export(figure(Scenario(m=2, sweep="n=1,3")), "svg")
