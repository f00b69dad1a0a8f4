"""Sequences of round numbers, for the "stops" at which a slider can rest.

Parameters declare their stops with these functions, and some curves use them as x values.
"""

import math
from collections.abc import Sequence

# These are two choices of the stops within each power of ten.
FINE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
COARSE = (1, 2, 5)


def log_stops(
    low: float, high: float, mantissas: Sequence[float] = FINE, whole: bool = False
) -> tuple[float, ...]:
    """Return the numbers mantissa × 10^k from `low` to `high`, in rising order.

    For example, 1 to 20 with `COARSE` gives 1, 2, 5, 10 and 20. `whole` keeps only whole numbers.
    """
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    # Parsing the decimal text gives exactly the float that a user would type.
    values = (float(f"{mantissa}e{decade}") for decade in decades for mantissa in mantissas)
    return tuple(x for x in values if low <= x <= high and (x.is_integer() or not whole))


def hundredths(first: int = 0) -> tuple[float, ...]:
    """Return the multiples of 0.01 from `first`/100 to 1."""
    return tuple(k / 100 for k in range(first, 101))
