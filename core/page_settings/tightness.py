"""`/tightness`."""

from .common import CommonParameters
from .page import SCALES, SHARED, SIZES_AND_CONSTANTS, SWEEPING, VIEW, Page

PAGE = Page(
    name="Tightness",
    question="Where does the slack go?",
    route="tightness",
    parameters=(*VIEW, *SCALES, *SHARED, *SWEEPING, "bounds", "vary"),
    swept=(*SIZES_AND_CONSTANTS, "alpha"),
    figures={
        "ladder": "The ladder",
        "environment_level": "Environment level",
        "task_level": "Task level",
        "environment_nats": "Environment nats",
        "task_nats": "Task nats",
        "rates": "Rates",
        "fast_rate": "The fast rate",
    },
    overrides={
        "bounds": {"default": (*CommonParameters.bounds.default, "itmi_cgf", "itmi_centred")},
        "vary": {
            "options": {"n": "In n", "m": "In m"},
            "label": "Slope",
            "help": "What varies for the rates.",
        },
    },
    shares_setting=True,
)
