"""A command's results, as CSV."""

import csv
import math
from collections.abc import Iterable
from typing import TextIO


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """NaN becomes an empty cell."""
    output = csv.writer(file, lineterminator="\n")
    output.writerow(header)
    for row in rows:
        output.writerow("" if isinstance(x, float) and math.isnan(x) else x for x in row)
