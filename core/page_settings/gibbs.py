"""`/gibbs`."""

from .page import VIEW, Page


class Parameters:
    pass


PAGE = Page(
    name="Gibbs",
    question="Which hyper-posterior minimises the bound?",
    route="gibbs",
    parameters=VIEW,
    swept=(),
    figures={},
)
