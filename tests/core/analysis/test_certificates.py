from math import log, sqrt

import pytest
from support import read_tasks

from metabounds.core import table
from metabounds.core.analysis.certificates import certify
from metabounds.core.exports import export
from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError
from metabounds.core.topics.certify.training_tasks import (
    certificate_bars,
    certificate_rows,
    unmet_conditions,
)

# ê = 0.2 and k = 2, though weighting by m would give 0.26 and 2.6. The harmonic mean of m is 16.
UNEQUAL = read_tasks(b"m,train_loss,kl\n10,0.1,1\n40,0.3,3")
SETTING = Scenario(page="formulas", kl_env=1, delta=0.1)


def rows_of(found):
    return {row["Bound"]: row for row in certificate_rows(found)}


def parts_of(id):
    bound = certify(UNEQUAL, SETTING).bounds[id]
    return [*bound.train_loss, *bound.environment, *bound.task]


def test_pentina_takes_the_harmonic_mean():
    by_hand = [0.2, (1 + 1 / 8 + log(20)) / sqrt(2), (5 + log(20)) / (2 * 4) + 1 / (8 * 4)]
    assert parts_of("pentina") == pytest.approx(by_hand, rel=1e-12)


def test_amit_meir_averages_each_tasks_own_root():
    roots = sqrt((1 + 1 + log(400)) / 18), sqrt((1 + 3 + log(1600)) / 78)
    by_hand = [0.2, sqrt((1 + log(40)) / 2), sum(roots) / 2]
    assert parts_of("amit_meir") == pytest.approx(by_hand, rel=1e-12)


def test_the_rest_take_the_smallest_size():
    cost = 5 + log(20 * sqrt(20))
    by_hand = [0.2, sqrt((1 + log(20 * sqrt(2))) / 4), sqrt(2 * cost * 0.2 / 20) + 2 * cost / 20]
    assert parts_of("kl") == pytest.approx(by_hand, rel=1e-12)
    smallest = table(SETTING.replace(n=2, m=10, train_loss=0.2, kl_task=2))
    for id in ("catoni", "catoni_tuned", "kl_inverted", "rothfuss", "chromatic"):
        assert sum(parts_of(id)) == pytest.approx(smallest[id][0], rel=1e-12)


def test_rows_say_their_rule_and_their_promise():
    rows = rows_of(certify(UNEQUAL, SETTING))
    assert rows["Pentina"]["Uses"] == "the harmonic mean of m"
    assert rows["Catoni"]["Uses"] == "the smallest m"
    assert rows["Catoni tuned"]["Guarantee"] == "none (hindsight)"
    assert (rows["Pentina"]["Vacuous"], rows["kl inverted (headline)"]["Vacuous"]) == ("yes", "no")


@pytest.mark.parametrize(
    "chi, applies",
    [
        ({"chi_tasks": 2, "chi_samples": 20}, True),
        ({"chi_tasks": 3}, False),
        ({"chi_samples": 21}, False),
    ],
)
def test_chi_is_held_against_the_table_and_not_the_sliders(chi, applies):
    found = certify(UNEQUAL, SETTING.replace(**chi))
    assert rows_of(found)["kl"]["Guarantee"] == "none (assumes independence)"
    assert found.headline == ("chromatic" if applies else None)
    assert ("chromatic" in certificate_bars(found).ids) == applies


def test_one_task_with_one_sample_rules_out_amit_meir():
    found = certify(read_tasks(b"m,train_loss,kl\n1,0,0\n9,0,0\n9,0,0"), SETTING)
    [text] = unmet_conditions(found)
    assert text.startswith("Amit–Meir does not apply")


@pytest.mark.slow
def test_the_bars_export_as_images_and_csv_but_as_no_script():
    found = certify(UNEQUAL, SETTING)
    bars = certificate_bars(found)
    assert "Catoni tuned (hindsight)" in bars.rows
    lines = [line.split(",") for line in export(bars, "csv").decode().splitlines()[1:]]
    expected = {id: bound.total[0] for id, bound in found.bounds.items()}
    assert {line[0]: float(line[-1]) for line in lines} == pytest.approx(expected)
    assert export(bars, "pdf", "column").startswith(b"%PDF")
    with pytest.raises(InputError, match="does not export as"):
        export(bars, "py")
