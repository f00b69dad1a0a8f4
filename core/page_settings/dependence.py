"""`/dependence`."""

from .page import VIEW, Page


class Parameters:
    pass


PAGE = Page(
    name="Dependence",
    question="What do dependent tasks cost?",
    route="dependence",
    parameters=VIEW,
    swept=(),
    figures={},
)
