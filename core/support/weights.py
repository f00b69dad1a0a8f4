"""The kind of parameter that lists how likely each kind of task is.

Such a list belongs with another one, as the coins' `probs` belong with their `means`. This module
adds the checks that involve both lists to those of `parameters.Numbers`. In each method, `values`
holds the values of all the page's parameters, by name.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from .errors import InputError
from .parameters import Numbers, Values
from .wording import number


@dataclass(kw_only=True, eq=False)
class TaskWeights(Numbers):
    """A list of weights, with one for each kind of task. Pages edit both lists as one table.

    Attributes:
        of: The parameter that lists the kinds of task.
    """

    of: Numbers

    def check(self, values: Values) -> None:
        """Raise `InputError` if the two lists differ in length, or if every weight is 0."""
        name, other = self.name, self.of.name
        if len(values[name]) != len(values[other]):
            lengths = f"{name} has {len(values[name])} and {other} has {len(values[other])}"
            message = f"{name} and {other} must have one number per task each, but {lengths}."
            raise InputError(message, name, other)
        if not any(values[name]):
            raise InputError(f"{name} must have a number above 0, but all are 0.", name)

    def notices(self, values: Values) -> list[str]:
        """Return a message for the user if the weights do not sum to 1 and will be rescaled."""
        total = math.fsum(values[self.name])
        text = f"{self.name} sum to {number(total)}, so they are rescaled to sum to 1."
        return [] if math.isclose(total, 1, rel_tol=1e-9) else [text]

    def stand_in(self, values: Values, changes: Mapping[str, object]) -> dict[str, object]:
        """Return a change to equal weights, to be made in place of weights that were refused.

        `changes` holds the other new values. If they change the number of tasks, the old weights no
        longer fit, and a valid list of tasks would be lost too. Otherwise no change is returned.
        """
        with suppress(InputError):
            tasks = len(self.of.parse(changes.get(self.of.name, values[self.of.name])))
            if tasks != len(values[self.name]):
                return {self.name: [1 / tasks] * tasks}
        return {}
