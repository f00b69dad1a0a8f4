"""`/regression`."""

from .page import VIEW, Page


class Parameters:
    pass


PAGE = Page(
    name="Regression",
    question="Does a learned prior predict better?",
    route="regression",
    parameters=VIEW,
    swept=(),
    figures={},
)
