"""The figures of `/regression`. Only the simulated tasks can be drawn without a run."""

from ..view import View
from . import tasks

VIEWS = {
    "tasks": View(
        draw=tasks.simulated_chart,
        reading=tasks.simulated_reading,
        subject=tasks.subject,
        stated=("env", "n", "seed"),
    ),
}
