"""Ready-made environments."""

from ...bounds.bound import Bound
from ...bounds.holdout_entries import HOLDOUT_VARIANCE
from ...bounds.information_entries import CMI, ITMI, MI
from ...support.wording import exact
from ..problem import EXTREME_SIZES, Preset, each_of
from ..yardsticks import ALONE

_USUAL_TASKS = dict.fromkeys(("probs", "means"))


def _against_fig_2(n: int, order: str, tightest: Bound) -> str:
    verdict = "agrees with" if tightest is CMI else "differs from"
    return (
        f"This is the setting of Fig. 2 of Rezazadeh et al., not a reproduction: the paper does "
        f"not give its task means. At n = {exact(n)} our order is {order}, which "
        f"{verdict} the paper, where CMI is the tightest. CMI's information terms are smaller than "
        "MI's, but its constant is twice as large, because MI and ITMI use the variance ¼ of a "
        "loss in [0, 1]. Nothing here is tuned to match the figure."
    )


PRESETS = {
    "varied": Preset("Ten varied tasks (default)", _USUAL_TASKS),
    "fig2": Preset(
        "The CMI paper's Fig. 2 setting",
        _USUAL_TASKS | {"m": 5, "alpha": 0.5},
        view={"n": 20, "sweep": None},
        remark=_against_fig_2,
        remark_on=(CMI, MI, ITMI),
    ),
    "similar": Preset(
        "Near-identical tasks", {"probs": [0.2] * 5, "means": [0.78, 0.79, 0.8, 0.81, 0.82]}
    ),
    "opposite": Preset("Two opposite tasks", {"probs": [0.5, 0.5], "means": [0.05, 0.95]}),
    "rare": Preset("A rare task", {"probs": [0.99, 0.01], "means": [0.02, 0.95]}),
    "helps": Preset(
        "Meta-learning provably helps",
        {"probs": [0.5, 0.5], "means": [0.75, 0.85], "n": 2000, "m": 3, "alpha": 0.05},
        view={"sweep": None, "yardsticks": [ALONE.id]},
        shows=(HOLDOUT_VARIANCE,),
    ),
    "many": Preset("n = 10,000", _USUAL_TASKS | {"n": 10_000}, view={"m": None, "sweep": None}),
}
# For pages whose n, m and α have other ranges, or are absent.
TASK_PRESETS = {
    id: Preset(preset.label, preset.values)
    for id, preset in PRESETS.items()
    if preset.values.keys() == _USUAL_TASKS.keys()
}
# The information bounds are below the true loss whenever the one training task is the rare one.
FAILING_ON_SOME_DRAWS = Preset(
    "Make MI and ITMI fail",
    {"probs": (0.9, 0.1), "means": (0, 1), "n": 1, "alpha": 0},
    help="One training task, from an environment with a rare task of the opposite kind.",
)
# Where a false bound shows: tasks that differ most, samples that vary most, and rare tasks that
# a training set can miss; a learner that trusts one level alone; and the smallest KL values.
EXTREMES = (
    *EXTREME_SIZES,
    each_of("alpha", 1, 0),
    (
        {"probs": (0.5, 0.5), "means": (0, 1)},
        {"probs": (1,), "means": (0.5,)},
        {"probs": (0.9, 0.1), "means": (0, 1)},
        {"probs": (0.999, 0.001), "means": (0, 1)},
    ),
    each_of("prior", "oracle"),
)
