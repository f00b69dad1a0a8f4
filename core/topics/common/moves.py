"""What moving a control does to a scenario, and to its curves."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...problems.problem import Preset
from ...scenario import Scenario
from ...scenario.registry import PAGE
from ...support.errors import InputError, quoted
from ...support.parameters import Choice, Choices, Number
from ...support.wording import exact
from .frames import Frames, frames_along, frames_of_each
from .lookup import topic_of, view_of
from .shape import SHAPE_NAMES, SHAPING, reshaped

_ZOOMS = ("xrange", "yrange")
# A menu or a switch brings other curves, which the old zoom could hide, so it drops both ranges.
# These are the exceptions, each with the ranges that it does drop.
_RANGES_DROPPED_BY = {
    "xscale": ("xrange",),
    "yscale": ("yrange",),
    "show": ("yrange",),
    "drag": (),
    "own_guarantee": (),
}
# A map computes its cells over its ranges, so they hide nothing. They last as long as their axes.
_MAP_AXES = {"xrange": "map_x", "yrange": "map_y"}


def changed(
    before: Scenario, changes: Mapping[str, object], is_jump: bool = False
) -> tuple[Scenario, list[str]]:
    """Return the scenario with `changes` and all that must follow, and notices of lowered values.

    A zoom stays while a slider moves the curves under it. `is_jump` says that the changes bring
    another setting all at once, as a preset does, so that the zoom must go.
    """
    after, notices = _with_limits_followed(before, changes)
    following: dict[str, object] = dict.fromkeys(_stale_ranges(before, after, is_jump))
    following |= topic_of(after).carried_over(before, after)
    following = {name: value for name, value in following.items() if name not in changes}
    return after.replace(**following), notices


def preset_changes(scenario: Scenario, preset: Preset) -> dict[str, object]:
    """Return the changes that choosing this preset makes. It adds lines, and switches none off."""
    view = dict(preset.view) if scenario.page == PAGE.default else {}
    if preset.shows:
        view["bounds"] = [bound.id for bound in preset.shows]
    for name, value in view.items():
        if isinstance(parameter := scenario.parameters[name], Choices):
            view[name] = [*scenario[name], *parameter.parse(value)]
    return view | dict(preset.values)


def _stale_ranges(before: Scenario, after: Scenario, is_jump: bool) -> Sequence[str]:
    """Return the names of the axis ranges that no longer suit the figure after this change."""
    differing = [name for name in after.parameters if after[name] != before.get(name)]
    if {before.figure, after.figure} <= set(topic_of(after).maps):
        return [zoom for zoom, axis in _MAP_AXES.items() if axis in differing]
    if (is_jump and differing) or "sweep" in differing:
        return _ZOOMS
    menus = [name for name in differing if isinstance(after.parameters[name], Choice)]
    return [zoom for name in menus for zoom in _RANGES_DROPPED_BY.get(name, _ZOOMS)]


def moved(scenario: Scenario, moves: Mapping[str, Any]) -> Scenario:
    """`moves` gives sliders' values by name. Anything else raises `InputError`."""
    shaping = SHAPE_NAMES - scenario.parameters.keys()  # a user's problem may have them
    changes = {name: x for name, x in moves.items() if name not in shaping}
    for name in changes:
        if not isinstance(scenario.parameters.get(name), Number):
            raise InputError(f"{quoted(name)} is not a slider of the {scenario.page} page.")
    return scenario.replace(**changes, **(reshaped(scenario, moves)[1] if changes != moves else {}))


def slider_frames(
    start: Scenario, moves: Mapping[str, Any], name: str
) -> tuple[Sequence[float], Frames]:
    """A slider's stops, and the curves at each, after the other sliders' `moves`."""
    scenario = moved(start, moves)
    if not view_of(scenario).sweeps or name not in (*scenario.sliders, *SHAPING):
        raise InputError(f"{quoted(name)} is not a slider that moves this figure's curves.")
    if name not in scenario.sliders:
        each = [moved(start, {**moves, name: stop}) for stop in SHAPING[name].stops]
        return SHAPING[name].stops, frames_of_each(scenario, each)
    if name == scenario.x_sweep.name:
        raise InputError(f"{name} is on the x axis, so it moves no curve.")
    stops = [stop for stop in scenario.number(name).stops if stop <= scenario.highest(name)]
    return stops, frames_along(scenario, name, stops)


def _with_limits_followed(
    before: Scenario, changes: Mapping[str, object]
) -> tuple[Scenario, list[str]]:
    """Lowering n or m takes a χ down with it, rather than being refused."""
    kept = [
        name
        for name, kind in before.parameters.items()
        if isinstance(kind, Number) and kind.at_most and name not in changes
    ]
    after = before.replace(**changes, **dict.fromkeys(kept))
    limited = {name: min(before[name], after.highest(name)) for name in kept}
    lowered = [name for name in kept if limited[name] < before[name]]
    notices = [f"{name} was lowered to {exact(limited[name])}, its new limit." for name in lowered]
    return after.replace(**limited), notices
