"""The tasks that a visitor made, kept so that no preset, slider or link loses them."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict

from metabounds.core.scenario import Scenario
from metabounds.core.support.errors import InputError
from metabounds.core.topics.lookup import matching_preset, presets_of
from metabounds.core.topics.model.task_shape import Shape, reshaped, shape_of, task_weights

from ..sync.visit import this_visit


def own_tasks(scenario: Scenario) -> dict[str, object]:
    """The last ones on show. A preset that sliders have moved never displaces typed tasks."""
    return _kept(scenario, "tasks") or _kept(scenario, "moved preset")


def keep_own_tasks(scenario: Scenario) -> Collection[str]:
    """Gives the names of the parameters that it kept: those that every preset sets."""
    presets = presets_of(scenario).values()
    if not presets or matching_preset(scenario):
        return ()
    names = set.intersection(*(set(preset.values) for preset in presets))
    kind = "moved preset" if _is_moved_preset(scenario) else "tasks"
    this_visit().set_aside[_key(scenario, kind)] = {name: scenario[name] for name in sorted(names)}
    return names


def wished_shape(scenario: Scenario) -> Shape:
    """The shape that the sliders last gave, until something else changes the tasks."""
    now = shape_of(scenario)
    with suppress(InputError):  # it may have come back from the browser
        if fields := _kept(scenario, "shape"):
            kept = reshaped(scenario, fields)[0]
            return kept if kept.tasks == (now.pattern, now.shares) else now
    return now


def keep_shape(scenario: Scenario, shape: Shape) -> None:
    this_visit().set_aside[_key(scenario, "shape")] = asdict(shape)


def _is_moved_preset(scenario: Scenario) -> bool:
    if not (weights := task_weights(scenario)):
        return False
    shape = wished_shape(scenario)
    unmoved = scenario.replace(**{weights.of.name: shape.pattern, weights.name: shape.shares})
    return matching_preset(unmoved) is not None


def _kept(scenario: Scenario, kind: str) -> dict[str, object]:
    return this_visit().set_aside.get(_key(scenario, kind), {})


def _key(scenario: Scenario, kind: str) -> str:
    """Pages that take a problem share their tasks, and each of the others has its own."""
    return f"{kind} {scenario.get('problem') or scenario.page}"
