import pytest
from support import reference

from metabounds.core import BOUNDS, table
from metabounds.core.analysis.evaluation import evaluate
from metabounds.core.bounds.quantities import ITMI_TERM, MI_TERM
from metabounds.core.scenario import Scenario


@pytest.mark.parametrize("case", reference("rules"))
def test_rules(case):
    expect = case["expect"]
    scenario = Scenario(**case["given"], bounds=[id for id in expect if id in BOUNDS])
    row, terms = table(scenario, parts=True).iloc[0], evaluate(scenario).inputs.terms
    for name in ("train_loss", "kl_env", "kl_task", *scenario.bounds):
        assert row[name] == pytest.approx(expect[name], abs=1e-6), name
    assert row["true_loss"] == pytest.approx(expect["true_loss"], rel=1e-6, abs=0)
    assert row["true_env_part"] == pytest.approx(expect["environment_gap"], abs=1e-6)
    for name, term in (("mi", MI_TERM), ("itmi", ITMI_TERM)):
        assert terms[term].environment[0] == pytest.approx(expect[f"info_{name}_env"], abs=1e-6)
        assert terms[term].task[0, 0] == pytest.approx(expect[f"info_{name}_task"], abs=1e-6)
