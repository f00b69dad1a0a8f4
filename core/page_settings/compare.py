"""`/`."""

from .page import BY_HAND, SCALES, SHARED, SIZES_AND_CONSTANTS, SWEEPING, VIEW, Page

PAGE = Page(
    name="Compare",
    question="How far above the truth is each bound?",
    route="",
    parameters=(*VIEW, *SCALES, *SHARED, *BY_HAND, *SWEEPING, "seed", "bounds", "show"),
    swept=(*SIZES_AND_CONSTANTS, "kl_env", "kl_task", "alpha"),
    figures={"curves": "The curves", "parts": "The three parts", "environment": "The tasks"},
    shares_setting=True,
)
