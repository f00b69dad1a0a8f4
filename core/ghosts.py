"""Pinned settings, whose curves stay on the plot as faint lines."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from .errors import InputError, quoted
from .page_settings import SETTING
from .parameters import Parameter
from .wording import listed

if TYPE_CHECKING:
    from .scenario import Scenario

T = TypeVar("T")

MOST_GHOSTS = 3
_ALL_DEFAULTS = "default"


@dataclass(kw_only=True, eq=False)
class Ghosts(Parameter[tuple["Scenario", ...]]):
    """In JSON, a list of objects. In text, `m=5;delta=0.01|default` is two ghosts."""

    build: Callable[..., "Scenario"]
    page: str = "compare"

    @property
    def allowed(self) -> str:
        return f"up to {MOST_GHOSTS} settings, such as m=5;delta=0.01, separated by a vertical bar"

    def read(self, raw: object) -> tuple["Scenario", ...]:
        items = [item for item in raw.split("|") if item] if isinstance(raw, str) else raw
        if not isinstance(items, list | tuple) or len(items) > MOST_GHOSTS:
            raise ValueError
        try:
            return tuple(map(self._ghost, items))
        except InputError as error:
            raise InputError(f"In ghosts, {error}", self.name) from None

    def _ghost(self, item: object) -> "Scenario":
        if not isinstance(item, str | Mapping):
            raise ValueError
        setting = read_setting(item) if isinstance(item, str) else _only_setting(item)
        return self.build(page=self.page, **setting)

    def plain(self, value: tuple["Scenario", ...]) -> object:
        return [setting_of(ghost) for ghost in value]

    def text(self, value: tuple["Scenario", ...]) -> str:
        return "|".join(
            ";".join(
                f"{name}={ghost.parameters[name].text(ghost[name])}" for name in setting_of(ghost)
            )
            or _ALL_DEFAULTS
            for ghost in value
        )


def setting_of(scenario: "Scenario") -> dict[str, object]:
    """The changes that decide its numbers, without those of the view."""
    return {name: value for name, value in scenario.changes().items() if name in SETTING}


def pinned(scenario: "Scenario") -> list[dict[str, object]]:
    """Its ghosts with the present setting added first. The oldest gives way."""
    now = setting_of(scenario)
    earlier = [setting for setting in map(setting_of, scenario.ghosts) if setting != now]
    return [now, *earlier][:MOST_GHOSTS]


def read_setting(text: str) -> dict[str, str]:
    """`m=5;delta=0.01`, by name."""
    if text.strip() == _ALL_DEFAULTS:
        return {}
    pairs = [pair.partition("=") for pair in text.split(";")]
    return _only_setting({name.strip(): value for name, _, value in pairs})


def _only_setting(values: Mapping[str, T]) -> dict[str, T]:
    for name in values:
        if name not in SETTING:
            raise InputError(
                f"a setting is name=value for {listed(SETTING, 'or')}, not {quoted(name)}."
            )
    return dict(values)
