"""The figures of `/tightness`."""

from .fast_rate import FAST_RATE
from .ladder import LADDER
from .levels import information_view, level_view
from .rates import RATES

VIEWS = {
    "ladder": LADDER,
    "environment_level": level_view("environment"),
    "task_level": level_view("task"),
    "environment_nats": information_view("environment"),
    "task_nats": information_view("task"),
    "rates": RATES,
    "fast_rate": FAST_RATE,
}
