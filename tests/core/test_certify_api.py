"""`certify` in Python: its results, and the arrays that it refuses."""

import numpy as np
import pandas as pd
import pytest

from metabounds.core import InputError, certify
from metabounds.core.bounds.betting import betting_bound

LOSSES = np.random.default_rng(0).beta(2, 6, 90)


def test_it_has_the_commands_columns_and_prints_as_a_sentence():
    found = certify(LOSSES.tolist(), delta=0.1)
    assert (found.n, found.betting) == (90, betting_bound(LOSSES, 0.1))
    assert (found.test_loss, found.test_variance) == pytest.approx((LOSSES.mean(), LOSSES.var()))
    assert found.normal_low < found.normal_high < found.holdout_variance < found.holdout_kl
    assert str(found).startswith("With probability 90%, the mean loss on new tasks")
    assert f"at most {np.ceil(1e4 * found.betting) / 1e4}" in str(found)


def test_every_group_counts_once_whatever_its_size():
    found = certify([0.1, 0.9, 0.3, 0.2], groups=["a", 1, "a", "a"])
    assert (found.n, found.test_loss) == (2, pytest.approx(0.55))
    assert found.betting == pytest.approx(betting_bound([0.2, 0.9], 0.05))
    assert certify([0.1, 0.9, 0.3], groups=[("a", 1), ("a", 2), ("a", 1)]).n == 2


def test_swapping_two_models_mirrors_the_interval():
    one, other = certify(LOSSES / 2, against=LOSSES), certify(LOSSES, against=LOSSES / 2)
    assert one.difference == pytest.approx(-LOSSES.mean() / 2)
    assert (one.difference_low, one.difference_high) == (
        -other.difference_high,
        -other.difference_low,
    )
    assert "the first model is better" in str(one) and "the second model is better" in str(other)
    assert "no difference is shown" in str(certify(LOSSES, against=LOSSES))
    assert certify(LOSSES, groups=np.arange(90) // 3, against=LOSSES / 2).n == 30


def test_a_rare_large_difference_is_covered():
    """The first model is a little better on most tasks, and much worse on average."""
    rng, n, misses = np.random.default_rng(0), 60, 0
    for _ in range(60):
        found = certify(np.where(rng.random(n) < 0.03, 1, 0), 0.1, against=np.full(n, 0.005))
        misses += not found.difference_low <= 0.025 <= found.difference_high
    assert misses <= 6


def test_columns_of_a_data_frame_are_read_as_arrays():
    frame = pd.DataFrame({"loss": LOSSES, "set": list("abc") * 30}, index=np.arange(90)[::-1])
    assert certify(frame[["loss"]]) == certify(LOSSES)
    assert certify(frame["loss"], groups=frame["set"]) == certify(LOSSES, groups=list("abc") * 30)
    with pytest.raises(InputError, match="different indexes"):
        certify(frame["loss"], against=frame["loss"].sort_index())


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"losses": []}, "one number for each task"),
        ({"losses": np.zeros((3, 2))}, "one number for each task"),
        ({"losses": [0.1, 12]}, r"losses\[1\] is 12"),
        ({"losses": [0.1, None]}, r"losses\[1\] is nan"),
        ({"losses": np.ma.masked_equal([0.1, 0], 0)}, r"losses\[1\] is nan"),
        ({"losses": ["low", "high"]}, "array of numbers"),
        ({"delta": 1}, "delta must be"),
        ({"groups": ["a"]}, "one label for each of the 2 tasks"),
        ({"groups": ["a", np.nan]}, r"groups\[1\] is missing"),
        ({"against": [0.1]}, "one loss for each of the 2 tasks"),
        ({"against": [0.1, -1]}, r"against\[1\] is -1"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        certify(**{"losses": [0.1, 0.2]} | arguments)
