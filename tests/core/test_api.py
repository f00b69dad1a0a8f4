"""The public `Scenario`, and the ids that `add_bound` takes."""

import copy
import json
import pickle

import pytest

from metabounds.core import BOUNDS, InputError, Scenario, add_bound, load_scenario, table
from metabounds.core.cli import main
from metabounds.core.files.links import from_query


def test_a_scenario_has_only_the_parameters_of_its_page():
    scenario = Scenario(page="regression")
    with pytest.raises(AttributeError, match="probs"):
        _ = scenario.probs
    with pytest.raises(KeyError):
        scenario["delta"]
    with pytest.raises(InputError, match="delta is not a parameter of the regression page"):
        scenario.replace(delta=None)


def test_what_is_stored_may_unset_the_parameter_of_another_page(tmp_path, capsys):
    path = tmp_path / "saved.json"
    stored = {"version": 1, "m": 2, "width": None, "ghosts": [{"m": 3, "counts": None}]}
    path.write_text(json.dumps(stored))
    assert load_scenario(path) == Scenario(m=2, ghosts="m=3")
    assert main(["table", "--scenario", str(path), "--problem", "rules"]) == 0
    assert from_query(Scenario(), {"m": "2", "width": "unset"}) == (Scenario(m=2), [])
    path.write_text('{"version": 1, "dleta": null}')
    with pytest.raises(InputError, match="Did you mean delta"):
        load_scenario(path)


def test_a_scenario_can_be_copied_and_pickled():
    scenario = Scenario(m=3, ghosts="n=2", sweep="n=1,2")
    assert pickle.loads(pickle.dumps(scenario)) == copy.deepcopy(scenario) == scenario
    assert "alpha" in dir(scenario)


def test_a_claim_never_replaces_a_proved_bound(scratch_registry):
    before = dict(BOUNDS)
    for id in (*before, "betting", "own_bound"):
        with pytest.raises(InputError, match="id must be a new name"):
            add_bound(id, lambda x: (0, 0))
    assert before == BOUNDS


def test_a_users_bound_can_be_added_again(scratch_registry):
    for value in (0.25, 0.5):
        add_bound("mine", lambda x, value=value: value)
        assert table(Scenario(page="formulas", bounds="mine"))["mine"][0] == value


@pytest.mark.parametrize(
    "id", ["floor", "alone_loss", "multi_task_loss", "kl_env_part", "cmi_general", "cmi_se"]
)
def test_a_bound_cannot_take_the_name_of_another_column(id, scratch_registry):
    with pytest.raises(InputError, match=f"already called {id}"):
        add_bound(id, lambda x: x.train_loss + 1)
