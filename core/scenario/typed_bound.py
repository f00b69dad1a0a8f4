"""The bound typed into a scenario. It never enters the catalogue that all visitors share."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..bounds.catalogue import BOUNDS
from ..bounds.user import TERM_INPUTS, TYPED_ID, TYPED_LABEL, USER_GUARANTEE
from ..bounds.user.formula import LONGEST, Mistake, parse_formula
from ..support.errors import PLUGIN_HINT, InputError
from ..support.parameters import Choices, Parameter, Values, link_text, read_list

_LISTS = ("bounds", "bound")  # the parameters that can name it


@dataclass(kw_only=True, eq=False)
class Formula(Parameter[str | None]):
    @property
    def allowed(self) -> str:
        return f"a formula of at most {LONGEST} characters, such as train_loss + sqrt(kl_env / n)"

    def read(self, raw: object) -> str | None:
        if isinstance(raw, bool) or not isinstance(raw, str | int | float):
            raise ValueError
        text = link_text(raw).strip()
        if len(text) > LONGEST:
            message = f"{self.name} may have at most {LONGEST} characters, but has {len(text):,}."
            raise InputError(message, self.name)
        try:
            if text:
                parse_formula(text)
        except Mistake as mistake:
            raise InputError(f"{self.name} {mistake}", self.name) from None
        return " ".join(text.split()) or None

    def check(self, values: Values) -> None:
        if (text := values[self.name]) and not values.get("problem"):
            for name in parse_formula(text).names:
                if name in TERM_INPUTS:
                    why = f"which comes from a problem, and the {values.page} page has none."
                    raise InputError(f"{self.name} reads {name}, {why}", self.name)

    def stand_in(self, values: Values, changes: Mapping[str, object]) -> dict[str, object]:
        return {} if values[self.name] else without_typed(changes)


@dataclass(kw_only=True, eq=False)
class BoundChoices(Choices):
    def read(self, raw: object) -> tuple[str, ...]:
        items = read_list(raw)
        if TYPED_ID not in self.options and any(str(item) == TYPED_ID for item in items):
            message = f"{self.name} has {TYPED_ID}, but no formula is given as {TYPED_ID}."
            raise InputError(message, self.name)
        try:
            return super().read(items)
        except InputError as error:
            if all(str(item).strip().lower() in (*BOUNDS, TYPED_ID) for item in items):
                raise
            raise InputError(f"{error} {PLUGIN_HINT}", self.name) from None

    def stand_in(self, values: Values, changes: Mapping[str, object]) -> dict[str, object]:
        """An unknown id costs only itself."""
        asked = [str(item).strip().lower() for item in read_list(changes[self.name])]
        has_formula = changes.get(TYPED_ID, values.get(TYPED_ID))
        known = [id for id in asked if id in self.options or (id == TYPED_ID and has_formula)]
        return {self.name: known} if 0 < len(known) < len(asked) else {}


OWN_BOUND = Formula(
    name=TYPED_ID, default=None, label="Your formula",
    help="A bound of your own, as a formula for its whole value. Its id in bounds is own_bound.",
    wording=lambda values: f"{TYPED_LABEL} = {values[TYPED_ID]}",
)  # fmt: skip
TYPED = (OWN_BOUND, USER_GUARANTEE)


def offering_typed(declared: Mapping[str, Any]) -> dict[str, Parameter[Any]]:
    """A page's parameters once a formula is typed. It is then among the usual bounds."""
    found = dict(declared)
    for name in found.keys() & _LISTS:
        options = ChainMap({TYPED_ID: TYPED_LABEL}, found[name].options)
        found[name] = found[name].adapted(options=options)
    found["bounds"] = found["bounds"].adapted(default=(*found["bounds"].default, TYPED_ID))
    return found


def with_typed(changes: Mapping[str, Any]) -> dict[str, object]:
    """What to change so that a list of bounds among these `changes` has the typed one."""
    chosen = changes.get("bounds")
    return {} if chosen is None else {"bounds": [*read_list(chosen), TYPED_ID]}


def without_typed(changes: Mapping[str, object]) -> dict[str, object]:
    """What to change so that none of these `changes` names the typed bound."""
    found: dict[str, object] = {"bound": None} if changes.get("bound") == TYPED_ID else {}
    if changes.get("bounds") is not None:
        found["bounds"] = [id for id in read_list(changes["bounds"]) if id != TYPED_ID]
    return found
