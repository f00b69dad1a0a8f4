"""`/coverage`."""

from ..parameters import Choice, Number
from .page import SHARED, SIZES_AND_CONSTANTS, VIEW, Page


class Parameters:
    draws = Number[int](
        default=10_000, low=1, high=10_000, whole=True, stops=(1, 100, 10_000),
        symbol="Draws", label="training sets", help="How many training sets to draw.",
    )  # fmt: skip
    quantity = Choice(
        default="gap",
        options={
            "gap": "Gap",
            "true_loss": "True loss",
            "train_loss": "Training loss",
            "kl_env": "Environment-level KL",
            "kl_task": "Mean task-level KL",
            "bound": "A bound",
            "margin": "A bound minus the true loss",
        },
        label="Quantity",
        help="What the histogram of the draws shows.",
    )


PAGE = Page(
    name="Coverage",
    question="Does it really hold with probability 1\u00a0−\u00a0δ?",
    route="coverage",
    parameters=(*VIEW, *SHARED, "seed", "bounds", "bound", "draws", "quantity"),
    swept=(*SIZES_AND_CONSTANTS, "alpha"),
    figures={
        "violations": "How often each fails",
        "spread": "All draws",
        "histogram": "One quantity",
    },
    overrides={
        "bounds": {
            "default": ("catoni", "kl", "pentina", "rothfuss", "cmi", "mi", "itmi", "itmi_centred")
        }
    },
    shares_setting=True,
)
