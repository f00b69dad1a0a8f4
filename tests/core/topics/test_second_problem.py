"""Finding a rule, through the figures, pins, links, files and commands."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from metabounds import core
from metabounds.core import InputError, figure, table
from metabounds.core.cli import main
from metabounds.core.exports import export
from metabounds.core.files.links import from_query, to_query
from metabounds.core.live.dragging import slider_frames
from metabounds.core.scenario import Scenario
from metabounds.core.scenario.setting import pinned
from metabounds.core.topics.lookup import TOPICS, explain
from metabounds.core.topics.model.quotes import worked_truth

RULES = Scenario(problem="rules")
FIGURES = [(page, id) for page, x in TOPICS.items() if x.takes_problem for id in x.figures]
FAST = {"families": 1000, "rules": 1000, "flaw": 0.1, "n": 10_000, "m": 50}


def heights(lines):
    return {line.id: line.y for line in lines}


@pytest.mark.parametrize("page, id", FIGURES)
def test_no_figure_speaks_of_the_coins(page, id):
    scenario = Scenario(page=page, figure=id, problem="rules")
    explained = explain(scenario)
    texts = [explained.takeaway, *explained.notes, str(explained.rows)]
    texts += [export(scenario, format).decode() for format in ("csv", "txt", "py")]
    assert not re.search("Bernoulli|α|alpha|coin", " ".join(texts))


def test_the_default_problem_can_be_named():
    assert core.Scenario(problem=core.Scenario().problem) == core.Scenario()


def test_a_parameter_of_the_other_problem_names_it():
    with pytest.raises(InputError, match="but of problem=rules"):
        Scenario(flaw=0.1)


def test_one_line_says_which_bounds_do_not_apply():
    [note] = explain(RULES.replace(bounds="kl,cmi,itmi_cgf,itmi_centred")).warnings
    assert note.startswith("CMI, ITMI cgf and ITMI centred do not apply here")


def test_coverage_says_why_it_leaves_a_bound_out():
    scenario = Scenario(page="coverage", problem="rules", bounds="kl,holdout_kl", draws=10)
    [note] = explain(scenario).notes
    assert "have no hold-out scores" in note and "Hold-out kl" in note


def test_the_worked_truth_has_the_tables_value():
    assert worked_truth(RULES).value == f"{table(RULES)['true_loss'][0]:.4g}" == "0.01218"


def test_a_log_axis_stops_short_of_an_exponential_fall_but_holds_the_current_point():
    shallow, deep = (explain(RULES.replace(sweep="m", m=m)) for m in (100, 900))
    assert shallow.figure.y.range[0] > 1e-5
    assert any(note.startswith("Below the plot") for note in shallow.notes)
    assert deep.figure.y.range[0] < table(RULES.replace(m=900))["true_loss"][0] < 1e-17


def test_a_drag_holds_every_curve():
    frames = slider_frames(RULES, {}, "flaw")
    expected = heights(figure(RULES.replace(flaw=0.1)).lines)
    for id in ("true_loss", "kl", "mi", "itmi"):
        assert frames.heights[id][list(frames.stops["flaw"]).index(0.1)] == pytest.approx(
            expected[id]
        )


@pytest.mark.parametrize(
    "first, other", [(Scenario(m=3, alpha=0.2), "rules"), (RULES.replace(rules=7), "bernoulli")]
)
def test_a_pin_keeps_its_own_problem(first, other):
    first = first.replace(bounds="kl", sweep="n=1:200", points=5)
    scenario = first.replace(ghosts=pinned(first)).replace(problem=other)
    assert from_query(Scenario(), to_query(scenario)) == (scenario, [])
    assert Scenario(**scenario.changes()) == scenario
    faint = heights(figure(scenario).faint)["ghost1_true_loss"]
    assert faint == pytest.approx(heights(figure(first).lines)["true_loss"])
    assert re.search("Faint lines: the (Bernoulli|rule-finding)", export(scenario, "txt").decode())
    assert scenario.replace(problem=first.problem).pins == scenario.pins
    assert [pin.problem for pin in scenario.replace(ghosts=pinned(scenario)).pins] == [
        other,
        first.problem,
    ]


def test_a_pin_is_flat_along_a_parameter_that_it_lacks():
    scenario = RULES.replace(ghosts="problem=bernoulli", sweep="flaw", drag="rules", bounds="kl")
    faint = heights(figure(scenario).faint)["ghost1_true_loss"]
    assert faint == pytest.approx(table(Scenario(bounds=""))["true_loss"][0])


def test_a_flag_moves_a_saved_file_to_the_other_problem(tmp_path, capsys):
    path = tmp_path / "coins.json"
    path.write_bytes(export(Scenario(n=18, alpha=0.2), "json"))
    assert main(["table", "--scenario", str(path), "--problem", "rules"]) == 0
    out, err = capsys.readouterr()
    assert pd.read_csv(io.StringIO(out))["true_loss"][0] == pytest.approx(0.02056394014333)
    assert "does not use the file's alpha" in err


def test_the_hardest_case_shows_both_rates_beside_the_truths():
    scenario = Scenario(page="tightness", figure="hardest")
    data = figure(scenario).data
    assert data["flaw"][-1] == pytest.approx(np.log(1000) / 1000, rel=0.5)
    middle = (data["m"] >= 16) & (data["m"] <= 158)
    for id, rate in {"true_loss": -1, "catoni": -1, "pentina": -0.5, "mi": -0.5}.items():
        slope = np.polyfit(np.log(data["m"][middle]), np.log(data[id][middle]), 1)[0]
        assert slope == pytest.approx(rate, abs=0.1)
    own = figure(scenario.replace(problem="rules", **FAST)).data
    assert own["true_loss"] == pytest.approx(data["true_loss"])
