from metabounds.core import BOUNDS
from metabounds.core.analysis.promises import guarantee_text, marked_label, no_guarantees
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario


def test_a_tuned_bound_on_dependent_tasks_keeps_both_warnings():
    scenario = Scenario(page="formulas", bounds="catoni_tuned", chi_tasks=2)
    tuned = BOUNDS["catoni_tuned"]
    assert marked_label(tuned, scenario) == "Catoni tuned (hindsight, if independent)"
    assert guarantee_text(tuned, scenario) == "none (hindsight, assumes independence)"
    assert len(no_guarantees(scenario)) == 2
    caption = export(scenario, "txt").decode()
    assert "is tuned in hindsight" in caption
    assert "independence, with no guarantee" in caption
