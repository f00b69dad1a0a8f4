"""The parameters and the chapters of `/formulas`, beyond those of its bounds for many tasks.

A chapter is a group of figures with its own question, controls and formula. There is one on the
bounds for a single task, one on Guan & Lu's Lemma 2.1, and one on the KL divergence between two
Gaussians, a posterior Q and a prior P. A scenario is the checked values of the page's parameters.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...bounds.parameters import Sizes, Summaries
from ...scenario import Scenario
from ...support.errors import InputError
from ...support.parameters import Choice, Number, Numbers, hundredths, log_stops
from ...support.wording import listed

_WIDTH: dict[str, Any] = {
    "low": 1e-12, "high": 1e12, "log": True, "stops": log_stops(0.001, 10_000),
}  # fmt: skip
_COORDINATES: dict[str, Any] = {"high": 1e12, "most": 1000}
GAUSSIAN_LISTS = ("q_means", "q_stds", "p_means", "p_stds")


class FormulasParameters:
    """The chapters' parameters, in three groups: one task, Lemma 2.1, and the Gaussians."""

    kl = Number[float](
        default=5.0, low=0, unit="nats", stops=Summaries.kl_task.stops,
        symbol="KL", label="posterior from prior",
        help="This KL divergence measures how far the learner moved from its prior, in one task.",
    )  # fmt: skip
    c = Number[float](
        default=2.0, low=1, open=True, stops=Sizes.c2.stops,
        symbol="C", label="Catoni's constant",
        help="A larger C puts more weight on the training loss, and less on the KL divergence. "
        "It equals exp(λ/m), and must be chosen before the data are seen.",
    )  # fmt: skip

    convex = Choice(
        default="square",
        options={
            "square": "(x − p)²",
            "excess": "max(x − p, 0)",
            "moment": "exp(N·kl(x, p))",
            "root": "√x, which is not convex",
        },
        label="Function g",
        help="The lemma compares two means of this function. The proof of the kl bound uses "
        "exp(N·kl(x, p)).",
    )
    lemma_count = Number[int](
        default=5, low=1, high=50, whole=True, stops=(*range(1, 11), 12, 15, 20, 30, 40, 50),
        symbol="N", label="variables",
        help="x is the average of this many independent variables.",
    )  # fmt: skip
    lemma_steps = Number[int](
        default=3, low=1, high=10, whole=True, stops=tuple(range(1, 11)),
        symbol="J", label="coins in each variable",
        help="Each variable is the share of 1s among J coins. With J = 1, it is itself a coin.",
    )  # fmt: skip
    lemma_mean = Number[float](
        default=0.3, low=0.01, high=0.99, stops=hundredths(1)[:-1],
        symbol="p", label="their average mean",
        help="The variables' means average p. Each coin that replaces one has the mean p.",
    )  # fmt: skip
    lemma_spread = Number[float](
        default=0.5, low=0, high=1, stops=hundredths()[::5],
        symbol="r", label="spread of their means",
        help="The means are evenly spaced around p. At 0 they are equal, and at 1 they reach 0 "
        "or 1.",
    )  # fmt: skip

    gauss_d = Number[int](
        default=10, low=1, high=1e9, whole=True, stops=log_stops(1, 1e9, whole=True),
        symbol="d", label="dimensions",
        help="Both Gaussians have this many dimensions, such as one for each weight of a model.",
    )  # fmt: skip
    gauss_norm = Number[float](
        default=2.0, low=0, high=1e12, stops=(0, *log_stops(0.01, 10_000)),
        symbol="‖θ‖", label="distance between the means",
        help="The posterior's mean θ is this far from the prior's mean, which is 0.",
    )  # fmt: skip
    gauss_kappa_q = Number[float](
        default=0.5, **_WIDTH, symbol="κ(Q)", label="posterior's standard deviation",
        help="The posterior has this standard deviation in every direction.",
    )  # fmt: skip
    gauss_kappa_p = Number[float](
        default=1.0, **_WIDTH, symbol="κ(P)", label="prior's standard deviation",
        help="The prior has this standard deviation in every direction.",
    )  # fmt: skip
    q_means = Numbers(
        default=(1.5, -0.5, 0.0, 0.8), low=-1e12, **_COORDINATES, label="Posterior's means μ",
        help="Give the posterior's mean in each coordinate, or one number for all.",
    )  # fmt: skip
    q_stds = Numbers(
        default=(0.5, 0.2, 1.0, 0.8), low=1e-12, **_COORDINATES,
        label="Posterior's standard deviations σ",
        help="Give the posterior's standard deviation in each coordinate, or one number for all.",
    )  # fmt: skip
    p_means = Numbers(
        default=(0.0,), low=-1e12, **_COORDINATES, label="Prior's means",
        help="Give the prior's mean in each coordinate, or one number for all.",
    )  # fmt: skip
    p_stds = Numbers(
        default=(1.0,), low=1e-12, **_COORDINATES, label="Prior's standard deviations",
        help="Give the prior's standard deviation in each coordinate, or one number for all.",
    )  # fmt: skip


def check(scenario: Scenario) -> None:
    """Raise InputError if the factorised Gaussians' lists differ in length.

    A list of one number is always allowed, and stands for every coordinate.
    """
    lengths = {name: len(scenario[name]) for name in GAUSSIAN_LISTS if len(scenario[name]) > 1}
    if len(set(lengths.values())) > 1:
        actual = listed([f"{name} has {length}" for name, length in lengths.items()])
        complaint = f"must be equally long, or one number each, but {actual}."
        raise InputError.about_all(list(lengths), complaint)


@dataclass(frozen=True)
class Theory:
    """A record of what a chapter shows around one of its figures.

    Attributes:
        introduction: The sentences under the title, which say what the figure is about.
        controls: The names of the parameters whose controls go with the figure.
        latex: The formula below the figure.
        words: The paragraph that explains the formula.
    """

    introduction: str
    controls: tuple[str, ...]
    latex: str
    words: str

    def presented(self, scenario: Scenario) -> tuple[str, ...]:
        """Return the figure's first three controls, which stay on screen while presenting.

        The figure of Catoni's lines also keeps its constant C. The entry "caption" keeps the
        takeaway.
        """
        constant = ("c",) if scenario.figure == "envelope" else ()
        return (*self.controls[:3], *constant, "caption")


@dataclass(frozen=True)
class Chapter:
    """A group of figures with a name, a question as its title, and each figure's theory by id."""

    name: str
    question: str
    figures: Mapping[str, Theory]


_INVERSION = Theory(
    "Take one ordinary task, with m samples and a training loss ê. The **kl bound** says that the "
    "true loss cannot be far from ê. The curve measures how far each possible true loss is, and "
    "the **budget** is the most that the bound allows.",
    ("train_loss", "kl", "m", "delta", "c"),
    r"\mathrm{kl}(\hat e, e) \le \frac{\mathrm{KL} + \ln(2\sqrt{m}/\delta)}{m}, \qquad "
    r"e \le \frac{C}{C - 1}\left(\hat e \ln C + \frac{\mathrm{KL} + \ln(1/\delta)}{m}\right)",
    "The kl bound is on the left, and Catoni's on the right. In both, e is the true loss and ê the "
    "training loss. The function kl(p, q) = p ln(p/q) + (1 − p) ln((1 − p)/(1 − q)) is the KL "
    "divergence between two coins. The prior must be fixed before the data are seen, and so must "
    "C = exp(λ/m). "
    "Guan & Lu's Theorem 1.1 gives both "
    "bounds for identically distributed samples and a loss of 0 or 1. Their Theorem 2.2 extends "
    "them, by Lemma 2.1, to any independent samples and any loss in [0, 1]. They relax "
    "Catoni's bound to a straight line, so even its envelope can lie above the kl bound.",
)
_ENVELOPE = replace(
    _INVERSION,
    introduction="Take one ordinary task, with m samples and a training loss ê. **Catoni's bound** "
    "on its true loss is a straight line in ê, and each choice of the constant C gives another "
    "line. The **envelope** follows whichever is lowest.",
)
_LEMMA = Theory(
    "The bounds are proved for losses of 0 or 1, like coin flips, yet hold for any loss in [0, 1]. "
    "The reason is a lemma: a convex function g of an average x has its highest mean when the "
    "averaged values are coins.",
    ("lemma_count", "lemma_steps", "lemma_mean", "lemma_spread", "convex"),
    r"\mathbf{E}\, g\Big(\frac{1}{N}\sum_k \xi_k\Big) \le "
    r"\mathbf{E}\, g\Big(\frac{1}{N}\sum_k \eta_k\Big)",
    "This is Guan & Lu's Lemma 2.1. The variables ξ are independent and lie in [0, 1], and their "
    "means average p. The variables η are independent coins (Bernoulli variables) with the mean p, "
    "and g is any convex function. The lemma lets a proof for coins serve for the losses of "
    "different tasks too. Here each ξ is the share of 1s among J coins, so both sides are exact "
    "sums.",
)
_ISOTROPIC = Theory(
    "A PAC-Bayes bound grows with the **KL divergence** of the posterior Q, which is learned, from "
    "the prior P, which is fixed beforehand. This calculator gives it for two Gaussians that each "
    "have one width in all directions.",
    ("gauss_d", "gauss_norm", "gauss_kappa_q", "gauss_kappa_p"),
    r"\mathrm{KL}\big(\mathcal N(\theta, \kappa_Q^2 I) \,\|\, \mathcal N(0, \kappa_P^2 I)\big) = "
    r"\frac{\|\theta\|^2 + d\,\kappa_Q^2}{2\kappa_P^2} + d \ln\frac{\kappa_P}{\kappa_Q} - \frac d2",
    "Guan & Lu use such Gaussians as distributions over priors. P is the one before any task is "
    "seen (the hyper-prior), and Q is the one that the meta-learner ends with (the "
    "hyper-posterior). This divergence is then K, the bounds' environment-level KL value.",
)
_FACTORISED = Theory(
    "A PAC-Bayes bound grows with the **KL divergence** of the posterior Q, which is learned, from "
    "the prior P, which is fixed beforehand. This calculator gives it for two Gaussians with a "
    "mean and a width in each coordinate.",
    (),
    r"\mathrm{KL}(Q \,\|\, P) = \frac12 \sum_{k=1}^d \left[\ln\frac{\sigma_{P,k}^2}{\sigma_k^2} + "
    r"\frac{\sigma_k^2 + (\mu_k - \mu_{P,k})^2}{\sigma_{P,k}^2} - 1\right]",
    "Guan & Lu use such a Q as one task's posterior, and P as its prior. The bounds' task-level KL "
    "value k is the mean of this divergence over the tasks, and over the priors that the "
    "meta-learner draws.",
)

CHAPTERS = (
    Chapter(
        "One task",
        "What do the bounds say for one task?",
        {"inversion": _INVERSION, "envelope": _ENVELOPE},
    ),
    Chapter("Why coins?", "Why are coins the worst case?", {"lemma": _LEMMA, "laws": _LEMMA}),
    Chapter(
        "Gaussian KLs",
        "What is the KL between my Gaussians?",
        {"isotropic": _ISOTROPIC, "factorised": _FACTORISED},
    ),
)


def chapter_of(figure: str) -> Chapter | None:
    """Return the chapter with this figure, or None for a figure of the bounds for many tasks."""
    return next((chapter for chapter in CHAPTERS if figure in chapter.figures), None)
