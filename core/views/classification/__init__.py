"""The figures of `/classification`. Those of a run are in `panels.py`."""

from ..view import View
from . import tasks

VIEWS = {
    "tasks": View(
        draw=tasks.images,
        reading=tasks.reading,
        subject=tasks.subject,
        stated=("swaps", "side", "n", "seed"),
        controls=lambda scenario: ("swaps", "n", "caption"),
    )
}
