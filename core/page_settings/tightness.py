"""`/tightness`."""

from .common import CommonParameters
from .page import SCALES, SHARED, SIZES_AND_CONSTANTS, SWEEPING, VIEW, Page

PAGE = Page(
    name="Tightness",
    question="Where does the slack go?",
    route="tightness",
    parameters=(*VIEW, *SCALES, *SHARED, *SWEEPING, "bounds"),
    swept=(*SIZES_AND_CONSTANTS, "alpha"),
    figures={
        "ladder": "The ladder",
        "environment_level": "Environment level",
        "task_level": "Task level",
        "environment_nats": "Environment information",
        "task_nats": "Task information",
        "rates": "Rates",
        "fast_rate": "The fast rate",
    },
    overrides={
        "bounds": {"default": (*CommonParameters.bounds.default, "itmi_cgf", "itmi_centred")}
    },
    shares_setting=True,
)
