"""`/dependence`."""

from ..bounds.catalogue import LABELS
from ..bounds.sources import GUAN_LU
from ..parameters import Choice, Number
from ..stops import log_stops
from .page import VIEW, Page

_BOUNDS = ("kl", "chromatic")
_SWEPT = ("block", "n", "m", "delta", "alpha")


class Parameters:
    graph = Choice(
        default="blocks",
        options={
            "blocks": "Blocks",
            "chain": "Chains",
            "cycle": "Cycles",
            "petersen": "Petersen graphs",
            "groetzsch": "Grötzsch graphs",
        },
        label="Dependence graph",
        help="The tasks come in independent groups, each with this graph. An edge joins two "
        "dependent tasks. All tasks of a block share one draw of the environment.",
    )
    block = Number[int](
        default=5, low=1, high=10_000, whole=True, log=True, sweep_range=(1, 200),
        stops=(*range(1, 16), *log_stops(20, 10_000, whole=True)),
        symbol="b", latex="b", label="tasks in a group",
        help="The size of a block, chain or cycle. The last group has the tasks that are left.",
    )  # fmt: skip


PAGE = Page(
    name="Dependence",
    question="What do dependent tasks cost?",
    route="dependence",
    parameters=(*VIEW, *_SWEPT, "graph", "probs", "means", "bounds", "sweep", "points", "seed"),
    swept=_SWEPT,
    of_figures=("graph",),
    figures={
        "cover": "The graph and χ*",
        "curves": "The bound",
        "level": "One level",
        "draws": "Draw by draw",
    },
    overrides={"bounds": {"default": _BOUNDS, "options": {id: LABELS[id] for id in _BOUNDS}}},
    sources=(GUAN_LU,),
)
