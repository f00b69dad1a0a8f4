"""Every table on screen exports whole, with its setting."""

import csv
import io

import pytest
from run_figures import FIGURES_OF_RUNS, explained

from metabounds.core import InputError
from metabounds.core.exports import export, format_of
from metabounds.core.exports.latex_text import escaped
from metabounds.core.scenario import Scenario
from metabounds.core.topics.classification.results import MeanWithMargin
from metabounds.core.topics.classification.words import with_margin
from metabounds.core.topics.lookup import figure_of
from metabounds.core.topics.model.view import ExplainedFigure


def read(source, format):
    return list(csv.DictReader(io.StringIO(export(source, format).decode())))


@pytest.mark.parametrize("name", FIGURES_OF_RUNS)
def test_the_table_of_a_run_or_an_upload_is_whole(name):
    shown = explained(name)
    rows, latex = read(shown, "table.csv"), export(shown, "tex").decode()
    assert [list(row) for row in rows] == [[*row, "Setting"] for row in shown.rows]
    assert all(row["Setting"].endswith(shown.setting) for row in rows)
    for text in (shown.setting, *(x for row in shown.rows for x in (*row, *row.values()))):
        assert escaped(text) in latex
    caption = export(shown, "txt").decode()
    assert all(text in caption for text in (shown.setting, *shown.notes))


def test_an_uploaded_graph_s_table_states_its_file_and_chi():
    setting = read(explained("graph"), "table.csv")[0]["Setting"]
    assert all(text in setting for text in ("my_ring.txt", "χ* = 5/2", "δ = 0.05"))


@pytest.mark.parametrize(
    "name, released, new",
    [
        ("scores", ["method", "rmse", "rmse_sd"], {"rmse_se": "Standard error over tasks"}),
        (
            "meta bound",
            ["bound", "meta_bound", "meta_bound_low", "meta_bound_high", "test_error"],
            {"kl_env": "K: environment-level KL (nats)", "task_part": "Task level"},
        ),
    ],
)
def test_a_figure_s_csv_has_the_table_s_numbers_after_its_own(name, released, new):
    data, table = read(explained(name), "csv")[0], read(explained(name), "table.csv")[0]
    assert list(data)[: len(released)] == released
    for column, heading in new.items():
        assert float(data[column]) == pytest.approx(float(table[heading]), rel=0.05)


@pytest.mark.parametrize("name", ["sweep", "uneven sweep"])
def test_a_sweep_s_csv_has_every_measure(name):
    last, shown = read(explained(name), "csv")[-1], explained(name).rows[-1]
    prefix = "" if "series" in last else "amit_meir_"
    bound, margin = (float(last[f"{prefix}test_bound{ending}"]) for ending in ("", "_ci"))
    assert shown["Test bound"] == with_margin(MeanWithMargin(bound, margin))
    assert float(last[f"{prefix}meta_bound"]) > 0


def test_numbers_are_written_for_programs_and_text_stays_text():
    written = {
        "1,200": "1200", "−0.5": "-0.5", "2.5×10⁻⁸": "2.5e-08", "10⁻⁸": "1e-08", "10": "10",
        "–": "", "12.5%": "12.5%", "(0, 1)": "(0, 1)", "=1+1": "'=1+1", "C₁": "C₁",
    }  # fmt: skip
    table = ExplainedFigure(
        figure_of(Scenario(page="formulas")), "", rows=[{"x": x} for x in written]
    )
    assert [row["x"] for row in read(table, "table.csv")] == list(written.values())


@pytest.mark.parametrize("format", ["tex", "table.csv"])
def test_a_figure_without_a_table_is_refused(format):
    with pytest.raises(InputError, match="This figure has no table"):
        export(Scenario(figure="environment"), format)


def test_the_longest_ending_picks_the_format():
    names = ("table.csv", "a.table.csv", "a.tex", "a.caption.tex")
    assert list(map(format_of, names)) == ["csv", "table.csv", "tex", "caption.tex"]
