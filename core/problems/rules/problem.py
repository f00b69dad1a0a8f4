"""Finding a rule, as a `Problem`."""

from types import MappingProxyType

import numpy as np

from ...bounds.pac_bayes_entries import KL_INVERTED
from ...bounds.quantities import Parts
from ...bounds.templates import Quantity
from ...bounds.terms import ITMI_TERM, MI_TERM, TEST_LOSS_TERM, Term, TermValues
from ...figures.description import Figure
from ...support.arrays import Floats
from ...support.assets import asset_text
from ...support.parameters import Values, declared_in
from ...support.workload import Computation
from ..problem import HardestCase, Points, Problem
from .caveats import along_curves
from .hardest import hardest_flaw
from .learner import Learner
from .parameters import Rulebook
from .picture import picture
from .presets import EXTREMES, FAST_RATE, PRESETS
from .simulation import simulate

_SECONDS_A_DRAW = 3e-5  # at the limits; it only has to tell a wait from none


def _wrong_pick(candidates: str, survival: str) -> str:
    return rf"1 - \frac{{1 - (1 - {survival})^{{{candidates}}}}}{{{candidates} * {survival}}}"


class Rules(Problem):
    id = "rules"
    name = "rule-finding problem"
    title = "Finding a rule"
    statement = (
        "Each task is one rule of a hidden family, and the learner picks a family that fits n "
        "earlier tasks, then a rule in it that fits m samples, at a loss of 1 for each error."
    )
    citation = "Derived here"
    parameters = declared_in(Rulebook)
    pictured = ("families", "rules", "flaw")
    supports = (MI_TERM, ITMI_TERM, TEST_LOSS_TERM)
    closed_forms = (TEST_LOSS_TERM,)
    featured = (KL_INVERTED.id,)
    rounding = 1e-300
    truth_latex = r"<flaw> * \left(<wrong_family> + (1 - <wrong_family>) * <wrong_rule>\right)"
    truth_where = MappingProxyType({
        "rule_fits": Quantity("q", "(1 - <flaw>)^{<m>}"),
        "family_fits": Quantity("s", "1 - (1 - <rule_fits>)^{<rules>}"),
        "wrong_family": Quantity("a", _wrong_pick("<families>", "<family_fits>^{<n>}")),
        "wrong_rule": Quantity("w", _wrong_pick("<rules>", "<rule_fits>")),
    })  # fmt: skip
    presets = PRESETS
    hardest = HardestCase(Rulebook.flaw.name, hardest_flaw, FAST_RATE)
    extremes = EXTREMES
    notation = asset_text("notation/rules.md")
    curve_caveats = staticmethod(along_curves)

    def truth(self, points: Points) -> Parts:
        return Learner.at(points).truth()

    def multi_task_split(self, points: Points, truth: Parts) -> Parts:
        """Return the whole gap as the task level.

        A rule of a wrong family has the same risk on a training task as on a new one, and the
        pick within the right family does not depend on the other tasks.
        """
        return Parts(truth.train_loss, np.zeros_like(truth.gap), truth.gap)

    def alone_loss(self, points: Points) -> Floats:
        return Learner.at(points).alone_loss()

    def kl_values(self, points: Points) -> tuple[Floats, Floats]:
        learner = Learner.at(points)
        return learner.family_search.kl(), learner.kl_task()

    def term(self, term: Term, points: Points) -> TermValues:
        learner = Learner.at(points)
        if term is TEST_LOSS_TERM:
            return TermValues.across_tasks(learner.test_loss())
        across = learner.family_search.information(term.per_item)
        # All tasks are alike, so there is one kind.
        return TermValues(across, learner.task_information(term.per_item)[:, None], np.ones(1))

    def simulation(self, point: Points, draws: int, seed: int) -> Computation:
        families, rules, n, m = (int(point[name][0]) for name in ("families", "rules", "n", "m"))
        arguments = (families, rules, float(point["flaw"][0]), n, m, draws, seed)
        return Computation(simulate, lambda *_: draws * _SECONDS_A_DRAW, arguments)

    def picture(self, values: Values) -> Figure:
        return picture(values)

    def why_kl_is_constant(self, values: Values) -> str:
        return "The same number of candidates fit the data on every draw."
