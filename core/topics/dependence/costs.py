"""The numbers of `/dependence`: the learner of `/` with uniform priors, on dependent tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ...bounds import pac_bayes, single_task
from ...bounds.pac_bayes import CHROMATIC, KL
from ...bounds.quantities import Inputs, Parts
from ...graphs.groups import Group
from ...problems.bernoulli.environment import block_losses
from ...problems.bernoulli.parameters import environment_of
from ...scenario import Scenario
from ...support.arrays import Floats
from ...support.wording import number
from ..model.view import ExplainedFigure, Rows
from ..text.setting import in_words

NO_TRUTH = (
    "A graph alone does not fix the tasks' joint law, so only blocks have a true loss. The "
    "training loss here is that of independent tasks."
)
MUTUAL = (
    "The proof needs the tasks of each set to be mutually independent. Guan & Lu's Definition "
    "3.5 asks only that each pair is."
)
COSTS_SUBJECT = "Guan & Lu's bounds, for tasks that depend on each other as the graph says"
BESIDE_THE_GRAPH = ("m", "delta", "alpha", "probs", "means")  # the bounds' other parameters
_SIMPLE_DENOMINATOR = 1000


@dataclass(frozen=True)
class Costs:
    """One entry per point. The two truths are NaN unless the tasks come in blocks."""

    inputs: Inputs
    true_loss: Floats
    own_loss: Floats  # of a new task, on its own samples

    def with_shared_samples(self) -> "Costs":
        """Return the costs when tasks that are joined may reuse each other's samples.

        The copies of one sample then belong to tasks that are all joined, so the samples' χ is at
        most the tasks' χ.
        """
        return replace(self, inputs=replace(self.inputs, chi_samples=self.inputs.chi_tasks))

    @property
    def bounds(self) -> Mapping[str, Parts]:
        return {bound.id: bound.at(self.inputs) for bound in (KL, CHROMATIC)}

    @property
    def one_level(self) -> Mapping[str, Floats]:
        """Theorems 2.2 and 3.7, with the n tasks' training losses as their variables."""
        x = self.inputs
        given = (x.train_loss, x.kl_env, x.n, x.delta)
        return {
            KL.id: single_task.kl_inverted(*given),
            CHROMATIC.id: single_task.chromatic_inverted(*given, x.chi_tasks),
        }


def group_of(scenario: Scenario) -> Group:
    return Group.of(scenario.graph, scenario.block, scenario.n)


def costs(scenario: Scenario, chi: Fraction | None = None, **varied: ArrayLike) -> Costs:
    """Return the bounds' inputs and the true losses, at each value of the `varied` sliders.

    `chi` is the χ* of a user's graph, which takes the place of the scenario's ready-made graph.
    Every task is taken to draw its own samples.
    """
    given = ({name: scenario[name] for name in scenario.sliders} | varied).items()
    columns = np.broadcast_arrays(*(np.array(x, dtype=float, ndmin=1) for _, x in given))
    values = dict(zip((name for name, _ in given), columns, strict=True))
    n, m, alpha, block = (values[name] for name in ("n", "m", "alpha", "block"))
    sizes = zip(block.astype(int).tolist(), n.astype(int).tolist(), strict=True)
    chis = [float(chi or Group.of(scenario.graph, *pair).chi) for pair in sizes]
    known, ones = scenario.graph == "blocks" and chi is None, np.ones_like(n)
    train, own, true = block_losses(environment_of(scenario), n, m, alpha, block if known else ones)
    inputs = Inputs(
        n=n, m=m, delta=values["delta"], c1=np.nan * ones, c2=np.nan * ones,  # neither is used
        train_loss=train, kl_env=np.log(n * m + 1), kl_task=np.where(alpha > 0, np.log(m + 1), 0),
        chi_tasks=np.array(chis), chi_samples=ones,
    )  # fmt: skip
    return Costs(inputs, np.where(known, true, np.nan), np.where(known, own, np.nan))


def chi_in_words(chi: Fraction) -> str:
    if chi.denominator == 1:
        return f"{chi.numerator:,}"
    if chi.denominator <= _SIMPLE_DENOMINATOR:
        return f"{chi} {'=' if Fraction(number(float(chi))) == chi else '≈'} {number(float(chi))}"
    return number(float(chi), 6)


def bound_in_words(value: float) -> str:
    return number(value, 3) + (" (vacuous)" if value >= 1 else "")


def cost_in_words(found: Costs) -> str:
    n, chi = float(found.inputs.n[0]), float(found.inputs.chi_tasks[0])
    kl, chromatic = (float(parts.total[0]) for parts in found.bounds.values())
    if chi == 1:
        return f"No task depends on another, so both bounds are {bound_in_words(kl)}."
    return (
        f"The {n:,.0f} tasks are worth at least n/χ* = {number(n / chi, 3)} independent "
        f"one{'s' * (n != chi)}. The bound rises from {bound_in_words(kl)}, which assumes "
        f"independence, to {bound_in_words(chromatic)}."
    )


def with_setting(explained: ExplainedFigure, file_name: str, scenario: Scenario) -> ExplainedFigure:
    """A user's own graph, ready to export. Its reading gives the number of tasks and χ*."""
    values = in_words(scenario, BESIDE_THE_GRAPH, explained=True)
    return replace(
        explained,
        setting=f"From {file_name}. {explained.takeaway} Parameters: {values}.",
        table_subject=COSTS_SUBJECT,
    )


def cost_rows(found: Costs) -> Rows:
    x = found.inputs
    independent, dependent = "needs independent tasks", "1 − δ"
    if x.chi_tasks[0] == 1:
        independent = dependent
    # Unconditionally, a task's m samples all depend on each other, and on its neighbours'.
    printed = pac_bayes.chromatic(replace(x, chi_samples=x.chi_tasks * x.m)).total
    kl, chromatic = (parts.total for parts in found.bounds.values())
    new, own = ("on new samples", found.true_loss), ("on its own samples", found.own_loss)
    rows = (
        ("Theorem 3.1: kl", kl, new, independent),
        ("Theorem 3.8: chromatic", chromatic, new, dependent),
        ("Theorem 3.8, with the printed χ*(S) = mχ*", printed, new, dependent),
        ("Theorem 2.2: one level", found.one_level[KL.id], own, independent),
        ("Theorem 3.7: one level, chromatic", found.one_level[CHROMATIC.id], own, dependent),
    )
    return [
        {"Bound": name, "Value": number(value[0]), "Bounds a new task's loss": what}
        | ({} if np.isnan(truth[0]) else {"Truth": number(truth[0])})
        | {"Guarantee": guarantee}
        for name, value, (what, truth), guarantee in rows
    ]
