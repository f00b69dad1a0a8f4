"""The takeaway of the main figure: the sentences under it that say what its numbers show.

They describe the current point of a scenario (the checked values of a page's parameters). A gap is
a loss, or a bound on it, minus the training loss. A bound is vacuous if it is 1 or more, since no
loss exceeds 1. `core/analysis/` finds the facts, and this module only words them.
"""

import math
from collections.abc import Iterator

from ...analysis.evaluation import point_needs
from ...analysis.helping import DRAWS, Proof, verdict, with_certificates
from ...analysis.promises import Promise, promise
from ...analysis.ranking import Dip, Ranking, Standing, dip_needs, dips, ranking
from ...scenario import Scenario, posed_problem, problem_of
from ...support.wording import exact, listed, number
from ...support.workload import Computation
from .notes import at_this_point, below_the_truth

# Bounds are compared only with others that make the same promise. Each group's sentence opens with
# these words.
_TIGHTEST = {
    Promise.AVERAGE: "Tightest on average",
    Promise.PROBABILITY: "Tightest with probability 1 − δ",
    Promise.CLAIMED: "Lowest claim, with probability 1 − δ",
    Promise.CLAIMED_ON_AVERAGE: "Lowest claim, on average",
    Promise.WHAT_IF: "Lowest what-if",
    Promise.ASSUMES_INDEPENDENCE: "Only if the data were independent",
    Promise.HINDSIGHT: "In hindsight",
}


def curves_takeaway(scenario: Scenario) -> str:
    """Return the takeaway: the truth, the tightest bounds, and whether meta-learning helps."""
    ranked = ranking(scenario)
    sentences = ranking_in_words(scenario, ranked)
    sentences += [_in_a_dip(scenario, dip) for dip in list(dips(scenario))[:2]]
    if not scenario.bounds:
        sentences.append("No bound is switched on.")
    if ranked.truth:
        sentences.append(_whether_it_helps(scenario))
    return " ".join(filter(None, sentences))


def curves_takeaway_needs(scenario: Scenario) -> Iterator[Computation]:
    """Yield the slow computations behind `curves_takeaway`."""
    yield from point_needs(scenario)
    yield from dip_needs(scenario)
    if problem_of(scenario):
        yield from point_needs(with_certificates(scenario))


def ranking_in_words(scenario: Scenario, ranked: Ranking) -> list[str]:
    """Return sentences on the truth, the tightest bound of each kind, and the vacuous bounds."""
    opening = at_this_point(scenario)
    if truth := ranked.truth:
        loss, gap = number(truth.value), number(truth.gap, 3)
        sentences = [f"{opening} the true loss is {loss} and the true gap {gap}."]
    else:
        sentences = [f"{opening} the training loss is {exact(scenario['train_loss'])}."]
    sentences += _tightest_of_each_kind(scenario, ranked)
    sentences.append(below_the_truth(scenario, ranked))
    if vacuous := [entry.bound.label for entry in ranked.standings if entry.vacuous]:
        sentences.append(f"{listed(vacuous)} {'is' if len(vacuous) == 1 else 'are'} vacuous.")
    return list(filter(None, sentences))


def _whether_it_helps(scenario: Scenario) -> str:
    """Return a sentence on whether meta-learning beats learning each task alone.

    If it does, the sentence says which bound proves that. The problem may add its advice. The text
    is empty if the comparison cannot be made.
    """
    if not (outcome := verdict(scenario)):
        return ""
    # The two losses get as many digits as it takes to tell them apart.
    digits = next(
        (k for k in range(4, 11) if number(outcome.alone_loss, k) != number(outcome.true_loss, k)),
        4,
    )
    alone = f"learning alone loses {number(outcome.alone_loss, digits)}"
    if digits > 4:
        alone += f", against {number(outcome.true_loss, digits)}"
    if outcome.is_tie:
        text = "Meta-learning changes nothing here."
    elif not outcome.helps:
        text = f"Meta-learning does not help here: {alone}."
    else:
        text = f"Meta-learning helps ({alone}), {_proof_in_words(scenario, outcome.proof)}."
    return f"{text} {posed_problem(scenario).advice(scenario)}".rstrip()


def _proof_in_words(scenario: Scenario, proof: Proof | None) -> str:
    """Return the clause that says how far a bound proves that meta-learning helps.

    `proof.share` is the share of simulated training sets on which the bound is below the loss of
    learning alone. It is None for a bound that holds on average.
    """
    if not proof:
        return "but no bound shown proves it"
    name = proof.bound.label
    if proof.bound.id not in scenario.bounds:
        name += ", which is not shown,"
    if proof.share is None:
        return f"and {name} proves it on average"
    if math.isnan(proof.share):
        return f"and {name} may prove it, but the simulation cannot count how often"
    sets = f"{round(proof.share * DRAWS):,} of {DRAWS:,} simulated training sets"
    if proof.is_reliable:
        return f"and {name} proves it on {sets}"
    return f"but {name} proves it on only {sets}"


def _tightest_of_each_kind(scenario: Scenario, ranked: Ranking) -> Iterator[str]:
    """Yield a sentence on the tightest bound for each kind of promise that is shown."""
    kinds = [(entry, promise(entry.bound, scenario)) for entry in ranked.standings]
    for kind, words in _TIGHTEST.items():
        group = [entry for entry, its_kind in kinds if its_kind is kind]
        if group:
            yield f"{words}: {_tightest(group)}."


def _tightest(group: list[Standing]) -> str:
    """Return the label, value and gap of the first bound in a sorted group, naming any that tie."""
    best = group[0]
    tied = [entry.bound.label for entry in group if entry.ties(best)]
    text = f"{listed(tied)} at {number(best.split.value)}"
    times = "" if math.isnan(best.ratio) else f", {number(best.ratio, 3)} × the true gap"
    return f"{text} (gap {number(best.split.gap, 3)}{times})"


def _in_a_dip(scenario: Scenario, dip: Dip) -> str:
    """Return a warning that a bound beats others only at exactly this value of a parameter."""
    here = f"{scenario.number(dip.name).symbol} = {exact(scenario[dip.name])}"
    return (
        f"{dip.bound.label} beats {listed([bound.label for bound in dip.beaten])} only in a dip "
        f"at {here}, and not at {listed([exact(value) for value in dip.beside], 'or')}."
    )
