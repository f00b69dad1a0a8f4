"""`/classification`."""

from .page import VIEW, Page


class Parameters:
    pass


PAGE = Page(
    name="Classification",
    question="Does minimising a bound help on a new task?",
    route="classification",
    parameters=VIEW,
    swept=(),
    figures={},
)
