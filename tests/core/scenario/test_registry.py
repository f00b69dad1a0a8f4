from dataclasses import replace

import pytest

from metabounds.core.scenario import Scenario, registry
from metabounds.core.support.parameters import Number
from metabounds.core.topics import tightness


@pytest.mark.parametrize("name", ["n", "alpha", "width", "figure", "controls", "page"])
def test_a_second_declaration_of_a_name_is_refused(name, scratch_registry):
    twin = Number(name=name, default=1, low=0, label="", help="")
    topic = replace(tightness.TOPIC, id="other", parameters=(*tightness.TOPIC.parameters, twin))
    with pytest.raises(ValueError, match=f"name {name}"):
        registry.enter(topics=[topic])
    assert "other" not in registry.SCHEMAS


def test_each_page_has_its_own_range_for_the_shown_task():
    assert Scenario(page="gibbs", shown_task=40).shown_task == 40
    with pytest.raises(ValueError, match="from 1 to 1,000"):
        Scenario(page="regression", shown_task=1001)
