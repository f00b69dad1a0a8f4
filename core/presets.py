"""Ready-made environments."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from .assets import asset_text
from .scenario import Scenario


@dataclass(frozen=True)
class Preset:
    """`values` define it. `view` is only where it starts. None stands for a default."""

    label: str
    values: Mapping[str, object]
    view: Mapping[str, object]

    def matches(self, scenario: Scenario) -> bool:
        wanted = Scenario(**self.values)
        return all(scenario[name] == wanted[name] for name in self.values)

    @property
    def changes(self) -> dict[str, object]:
        return {"xrange": None, "yrange": None, **self.view, **self.values}


PRESETS = {id: Preset(**entry) for id, entry in json.loads(asset_text("presets.json")).items()}


# The information bounds are below the true loss whenever the one training task is the rare one.
FAILING_ON_SOME_DRAWS = {"probs": (0.9, 0.1), "means": (0, 1), "n": 1, "alpha": 0}


def matching_preset(scenario: Scenario) -> str | None:
    """The most particular preset that the scenario fits."""
    fitting = [id for id, preset in PRESETS.items() if preset.matches(scenario)]
    return max(fitting, key=lambda id: len(PRESETS[id].values), default=None)
