"""`/supersample`."""

from .page import VIEW, Page


class Parameters:
    pass


PAGE = Page(
    name="Supersample",
    question="What does CMI measure?",
    route="supersample",
    parameters=VIEW,
    swept=(),
    figures={},
)
