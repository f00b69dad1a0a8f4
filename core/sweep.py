"""Which parameter the x axis varies, and at which values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats
from .errors import InputError, quoted
from .parameters import Number, Parameter, read_number

MOST_POINTS = 500


@dataclass(frozen=True)
class Sweep:
    """`n` alone has its usual range, `n=1:1000` has a `span`, and `n=1,2,5` has `values`."""

    name: str
    span: tuple[float, ...] = ()
    values: tuple[float, ...] = ()

    def __str__(self) -> str:
        numbers = [repr(x).removesuffix(".0").replace("e+", "e") for x in self.span or self.values]
        return f"{self.name}={(':' if self.span else ',').join(numbers)}".removesuffix("=")


@dataclass(kw_only=True, eq=False)
class SweepParameter(Parameter[Sweep | None]):
    @property
    def allowed(self) -> str:
        return "a name (n), a range (n=1:1000) or values (n=1,2,5)"

    def read(self, raw: object) -> Sweep:
        if not isinstance(raw, str | Sweep):
            raise ValueError
        name, equals, numbers = str(raw).partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            return Sweep(name)
        if ":" in numbers:
            low, high = map(read_number, numbers.split(":"))
            if low > high:
                raise InputError(f"sweep must start at its smaller end: {quoted(raw)}.", self.name)
            return Sweep(name, span=(low, high))
        if numbers.count(",") >= MOST_POINTS:
            raise InputError(f"sweep may list at most {MOST_POINTS} points.", self.name)
        return Sweep(name, values=tuple(map(read_number, numbers.split(","))))

    def plain(self, value: Sweep | None) -> object:
        return None if value is None else str(value)


def spaced(parameter: Number[Any], low: float, high: float, points: int) -> Floats:
    """At most `points` values from low to high, on the parameter's own scale."""
    values = (np.geomspace if parameter.log else np.linspace)(low, high, points)
    if parameter.whole:
        values = np.round(values)
    if parameter.name == "alpha":
        # The information terms depend on α as a fraction. Hundredths are what a slider reaches.
        values[1:-1] = np.round(values[1:-1], 2)
        if low <= 0.5 <= high:
            values[np.argmin(np.abs(values - 0.5))] = 0.5
    return np.unique(np.clip(values, low, high))
