"""Bounds on the average gap, from information terms in nats.

The catalogue's information bounds.
"""

from functools import partial

import numpy as np

from ..figures.style import Style
from ..support.arrays import Floats
from . import sources
from .binary_kl import kl_inverse
from .bound import INFORMATION, Bound, Guarantee
from .quantities import (
    CENTRED_TERM,
    CGF_TERM,
    CMI_TERM,
    ITMI_TERM,
    MI_TERM,
    Inputs,
    Parts,
    TermValues,
)
from .templates import Quantity


def mi(x: Inputs) -> Parts:
    """Jose & Simeone's bound from whole training sets. A loss in [0, 1] has variance ≤ ¼."""
    return _roots(x, x.terms[MI_TERM], 1 / (2 * x.n), 1 / (2 * x.m))


def itmi(x: Inputs) -> Parts:
    """Jose & Simeone's bound from one task, and one sample, at a time."""
    return _roots(x, x.terms[ITMI_TERM], 1 / 2, 1 / 2)


def itmi_kl(x: Inputs) -> Parts:
    """ITMI with the binary kl in place of each root. The environment level is the inner step."""
    terms = x.terms[ITMI_TERM]
    info_task = terms.task @ terms.weights
    across = kl_inverse(x.train_loss, terms.environment)
    total = kl_inverse(across, info_task)
    named = {"info_env": terms.environment, "info_task": info_task, "across": across}
    return Parts(x.train_loss, across - x.train_loss, total - across, named, exact_total=total)


def cmi(x: Inputs) -> Parts:
    """Rezazadeh et al., Theorem 1."""
    terms = x.terms[CMI_TERM]
    # The delta method: √(2I/n) has slope 1/√(2In). An I of 0 is exact.
    slope = 1 / np.sqrt(2 * x.n * np.where(terms.environment > 0, terms.environment, np.inf))
    return _roots(x, terms, 2 / x.n, 2 / x.m, terms.environment_se * slope)


def itmi_cgf(x: Inputs) -> Parts:
    """ITMI with the loss's exact cumulant function in place of the worst-case variance."""
    return _ladder(x, x.terms[CGF_TERM])


def itmi_centred(x: Inputs) -> Parts:
    """`itmi_cgf` without the terms of the loss that depend on one variable alone."""
    return _ladder(x, x.terms[CENTRED_TERM])


def _ladder(x: Inputs, levels: TermValues) -> Parts:
    across, within = levels.environment, levels.task @ levels.weights
    return Parts(x.train_loss, across, within, {"dv_env": across, "dv_task": within})


def _roots(
    x: Inputs,
    terms: TermValues,
    environment_scale: Floats | float,
    task_scale: Floats | float,
    standard_error: Floats | None = None,
) -> Parts:
    mean_root = np.sum(terms.weights * np.sqrt(terms.task), axis=1)
    named = {"info_env": terms.environment, "mean_root": mean_root, "info_task": mean_root**2}
    return Parts(
        x.train_loss,
        environment=np.sqrt(environment_scale * terms.environment),
        task=np.sqrt(task_scale) * mean_root,
        intermediates=named,
        standard_error=standard_error,
    )


_AVERAGE = (
    "The loss lies in [0, 1], and tasks and samples are independent. It bounds the average over "
    "training sets, not each one, and its terms need the true distributions."
)
_STANDARD_FORM = (
    "Given in its standard form, from Donsker–Varadhan and Hoeffding's lemma with variance ¼."
)
_MEAN_ROOT = r"\sum_\tau p_\tau \sqrt{I_\tau}"
_NEEDS_TRUTH = (
    "It is derived here and needs the true environment, so it shows where slack goes and "
    "certifies nothing about real data."
)
_LADDER = "<train_loss> + <dv_env> + <dv_task>"
_INFIMUM = r"\inf_{\lambda > 0} (I + \ln \mathbb{E} e^{\lambda (f - \mathbb{E} f)})/\lambda"
_LADDER_WHERE = {  # the problem defines each f, in its `term_where`
    "dv_env": Quantity(r"\mathrm{DV}(f_e, I_e)"),
    "dv_task": Quantity(r"\sum_\tau p_\tau \mathrm{DV}(f_\tau, I_\tau)"),
    "dv": Quantity(r"\mathrm{DV}(f, I)", _INFIMUM + r"\text{, with ITMI's } I"),
}
_on_average = partial(Bound, family=INFORMATION, guarantee=Guarantee.AVERAGE, conditions=_AVERAGE)

CMI = _on_average(
    id="cmi",
    label="CMI",
    function=cmi,
    style=Style("#5F6977", (10, 2.5)),
    source=sources.REZAZADEH,
    result="Theorem 1",
    latex=r"<train_loss> + \sqrt{\frac{2 * <info_env>}{<n>}}"
    r" + \sqrt{\frac{2 * <info_task>}{<m>}}",
    where={
        "info_env": Quantity("I_e", r"I(U; \text{selections} \mid \text{meta-supersample})"),
        "info_task": Quantity("I_t", r"I(W; \text{selection} \mid \text{new task's supersample})"),
    },
    caveat="The environment term is sampled, from a fixed seed. The task term conditions on "
    "the new task's supersample alone, which is the smaller of the paper's two forms.",
    saves="Has no δ and no prior, and counts only information about which half of the data "
    "was used. Its constant is twice MI's.",
    requires=(CMI_TERM,),
)
MI = _on_average(
    id="mi",
    label="MI",
    function=mi,
    style=Style("#6247C4", (2.4, 1.6)),
    source=sources.JOSE_SIMEONE,
    latex=r"<train_loss> + \sqrt{\frac{<info_env>}{2 * <n>}}"
    r" + \frac{<mean_root>}{\sqrt{2 * <m>}}",
    where={
        "info_env": Quantity("I_e", r"I(U; \text{all training data})"),
        "per_task": Quantity(r"I_\tau", r"I(W; \text{new task's training data} \mid \tau)"),
        "mean_root": Quantity(_MEAN_ROOT),
    },
    caveat=_STANDARD_FORM,
    saves="Has no δ and no prior: it counts the true mutual information, in place of KL values.",
    requires=(MI_TERM,),
)
ITMI = _on_average(
    id="itmi",
    label="ITMI",
    function=itmi,
    style=Style("#00828F", (6, 1.5, 1, 1.5, 1, 1.5)),
    source=sources.JOSE_SIMEONE,
    latex=r"<train_loss> + \sqrt{\frac{<info_env>}{2}} + \frac{<mean_root>}{\sqrt{2}}",
    where={
        "info_env": Quantity("I_e", r"I(U; \text{one task's data})"),
        "per_task": Quantity(r"I_\tau", r"I(W; \text{one sample of the new task} \mid \tau)"),
        "mean_root": Quantity(_MEAN_ROOT),
    },
    caveat=_STANDARD_FORM,
    saves="Stops counting what only all the data together reveal: it takes one task, and one "
    "sample, at a time.",
    requires=(ITMI_TERM,),
)
ITMI_CGF = _on_average(
    id="itmi_cgf",
    label="ITMI cgf",
    function=itmi_cgf,
    style=Style("#B3261E", (1, 1, 1, 1, 4, 1)),
    source=sources.DERIVED,
    latex=_LADDER,
    where=_LADDER_WHERE,
    caveat=_NEEDS_TRUTH,
    saves="Stops assuming the worst-case variance ¼, and uses the loss's exact cumulant function.",
    requires=(CGF_TERM,),
)
ITMI_CENTRED = _on_average(
    id="itmi_centred",
    label="ITMI centred",
    function=itmi_centred,
    style=Style("#C2189A", (3, 3)),
    source=sources.DERIVED,
    latex=_LADDER,
    where=_LADDER_WHERE,
    caveat=_NEEDS_TRUTH,
    saves="Stops paying for the parts of the loss that depend on the data alone or the output "
    "alone, which cancel in the gap.",
    requires=(CENTRED_TERM,),
)
ITMI_KL = _on_average(
    id="itmi_kl",
    label="ITMI kl",
    function=itmi_kl,
    style=Style("#0B4F5C", (1, 1, 1, 3.5)),
    source=sources.DERIVED,
    latex=r"\mathrm{kl}^{-1}\left(<across>,\; <info_task>\right)",
    where={
        "across": Quantity("b", r"\mathrm{kl}^{-1}\left(<train_loss>,\; <info_env>\right)"),
        "info_env": ITMI.where["info_env"],
        "per_task": ITMI.where["per_task"],
        "info_task": Quantity(r"\sum_\tau p_\tau I_\tau"),
    },
    caveat="It is derived here. It is usually below ITMI, but that is no theorem.",
    saves="Is ITMI without relaxing the binary kl into square roots, so it gains from a small "
    "training loss.",
    requires=(ITMI_TERM,),
)
