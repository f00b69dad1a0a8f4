"""An error's reason, hint, file and parameter are data, which survive a longer message."""

import pytest

from metabounds.core import InputError, Scenario
from metabounds.core.support.errors import Reason


def refusal(**values):
    with pytest.raises(InputError) as caught:
        Scenario(**values)
    return caught.value


def test_the_reason_and_the_hint_survive_a_pin_and_a_file():
    error = refusal(ghosts="problem=absent").at("saved.json").at("saved.json")
    assert (error.reason, error.fields) == (Reason.UNKNOWN_ID, ("ghosts",))
    assert error.text.startswith("saved.json: In ghosts, problem must be")
    assert "--plugin" in error.hint and "--plugin" not in error.text
    assert str(error) == f"{error.text} {error.hint}"


def test_a_users_text_cannot_pass_for_a_reason():
    assert refusal(n=refusal(bounds="absent").hint).reason is Reason.OTHER
    assert refusal(page="formulas", bounds="mi").reason is Reason.OTHER


@pytest.mark.parametrize(
    ("values", "label", "start"),
    [
        ({"delta": 2}, "delta", "Label must be a number above 0"),
        ({"sweep": "n=0:5"}, "sweep", "In Label, n must be a whole number"),
        ({"sweep": "n=0:5"}, "n", "In sweep, n must be a whole number"),
        ({"probs": "1,1"}, "probs", "Label and means must have one number per task"),
        ({"page": "gibbs", "m": 2, "counts": "3"}, "counts", "Label must each be from 0 to m = 2"),
        ({"page": "gibbs", "m": 2, "counts": "3"}, "m", "counts must each be from 0 to m = 2"),
    ],
)
def test_a_label_replaces_only_the_name_that_opens_the_message(values, label, start):
    assert refusal(**values).labelled({label: "Label"}).startswith(start)
