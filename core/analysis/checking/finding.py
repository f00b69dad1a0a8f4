"""What a search found for one bound, as words, a link and a row of a table.

What one setting shows against a bound, and whether chance or rounding could explain it.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import special

from ...bounds.bound import Bound
from ...files.links import link, to_query
from ...problems.problem import Draws
from ...scenario import Scenario
from ...scenario.registry import PAGE, PROBLEMS
from ...scenario.setting import shared_names
from ...support.arrays import Floats
from ...support.parameters import link_text
from ...support.wording import counted, exact, listed, number
from ..coverage import Rate, claims_on, failures_of
from ..evaluation import Results

# An information term is good to about 10⁻¹⁰ nats, which a root turns into 10⁻⁵ where it is near 0.
_TERM_ERROR = 1e-10
_RELATIVE_ERROR = 1e-9


@dataclass(frozen=True)
class Failures:
    """Against a bound with a δ."""

    rate: Rate
    allowed: float

    @property
    def p_value(self) -> float:
        """The chance of so many failures or more, at the highest rate that the bound allows."""
        return float(special.bdtrc(self.rate.failures - 1, self.rate.draws, self.allowed))

    def is_significant(self, level: float) -> bool:
        return self.p_value <= level


@dataclass(frozen=True)
class Shortfall:
    """Against a bound on average."""

    true_loss: float
    value: float
    doubt: float  # how much of the difference the terms' errors and rounding could explain
    standard_error: float = 0.0  # of the difference at most, if both are means of `runs`
    runs: int = 0

    def is_significant(self, level: float) -> bool:
        """For means, by the empirical Bernstein inequality for a difference of two losses. Its last
        term allows for training sets too rare to have come up."""
        log = math.log(2 / level)
        unseen = 14 * log / (3 * (self.runs - 1)) if self.runs else 0
        noise = math.sqrt(2 * log) * self.standard_error + unseen
        return self.true_loss - self.value > self.doubt + noise


Evidence = Failures | Shortfall


def failures(
    bound: Bound, results: Results, rounding: float, draws: Draws
) -> list[Evidence | None]:
    """One for each point of the results, or None where the bound does not apply."""
    rates = results.inputs.delta.tolist()
    return [
        Failures(failures_of(claims, draws, rounding), allowed)
        if not np.isnan(claims).all()
        else None
        for claims, allowed in zip(claims_on(draws, bound, results), rates, strict=True)
    ]


def shortfalls(bound: Bound, results: Results, rounding: float, runs: int) -> list[Evidence | None]:
    """One for each point of the results, or None where the bound does not apply."""
    truth, parts = results.truth, results.bounds[bound.id]
    assert truth
    shifted = [_with_errors(bound, results, sign) for sign in (1, -1) if bound.requires]
    highest = np.fmax.reduce([parts.total, *shifted])
    doubts = np.where(highest > parts.total, highest - parts.total, 0)
    doubts += rounding + _RELATIVE_ERROR * truth.total
    errors = [x.standard_error for x in (truth, parts) if runs and x.standard_error is not None]
    rows = np.c_[truth.total, parts.total, doubts, sum(errors, np.zeros_like(doubts))].tolist()
    return [
        None if math.isnan(value) else Shortfall(true_loss, value, doubt, error, runs)
        for true_loss, value, doubt, error in rows
    ]


def _with_errors(bound: Bound, results: Results, sign: int) -> Floats:
    """The bound with its terms moved by their numerical error and by eight standard errors."""
    terms = {
        term: replace(
            x,
            environment=np.maximum(x.environment + sign * (_TERM_ERROR + 8 * x.environment_se), 0),
            task=np.maximum(x.task + sign * _TERM_ERROR, 0),
        )
        for term, x in results.inputs.terms.items()
    }
    return bound.at(replace(results.inputs, terms=terms)).total


@dataclass(frozen=True)
class Counterexample:
    searched: Scenario  # of `/coverage`
    evidence: Evidence

    @property
    def scenario(self) -> Scenario:
        """The view that shows it: the failures' count, or else the curve below the truth."""
        if isinstance(self.evidence, Failures):
            return self.searched
        kept = {k: x for k, x in self.searched.changes().items() if k not in ("page", "draws")}
        return Scenario(**kept)


@dataclass(frozen=True, repr=False)
class Finding:
    bound: Bound
    counterexample: Counterexample | None
    tried: Mapping[str, int]  # how many settings of each problem tested it
    left_out: int  # settings that would have taken too long
    held: Mapping[str, object]
    faults: Sequence[str] = ()  # a message for each setting at which a user's function failed
    # For each problem in which the bound had no value at all, a clause that gives the cause.
    why_untested: Mapping[str, str] = field(default_factory=dict)

    @property
    def broken(self) -> bool:
        return self.counterexample is not None

    @property
    def scenario(self) -> Scenario | None:
        return self.counterexample.scenario if self.counterexample else None

    @property
    def link(self) -> str:
        """From the dashboard's root, or empty."""
        if not (shown := self.scenario):
            return ""
        return link("/" + shown.page * (shown.page != PAGE.default), to_query(shown))

    def __repr__(self) -> str:
        return f"{self.words} {self.link}".rstrip()

    @property
    def words(self) -> str:
        if self.counterexample:
            found = self.counterexample
            return f"{self.bound.label} is broken {_where(found.searched)}: {_how(found.evidence)}."
        return summary([self])

    def row(self) -> dict[str, object]:
        """The counterexample's setting, with the values as flags take them, and its evidence."""
        assert self.counterexample
        scenario, evidence = self.counterexample.searched, self.counterexample.evidence
        setting = {
            name: scenario.parameters[name].text(value)
            for name, value in (_setting(scenario) | {"seed": scenario.seed}).items()
        }
        if isinstance(evidence, Failures):
            found = {"failures": evidence.rate.failures, "draws": evidence.rate.draws}
            numbers = found | {"allowed_rate": evidence.allowed, "p_value": evidence.p_value}
        else:
            numbers = {"true_loss": evidence.true_loss, "value": evidence.value}
        return {"bound": self.bound.id, **setting, **numbers, "link": self.link}


def summary(unbroken: Sequence[Finding]) -> str:
    """Return what one search tried and could not try, for the bounds that it did not break."""
    if not unbroken:
        return ""
    held = listed([f"{name} = {_text(x)}" for name, x in unbroken[0].held.items()])
    among = f" with {held}" * bool(held)
    untested: dict[str, list[str]] = {}
    for finding in (x for x in unbroken if not x.tried):
        why = listed(list(dict.fromkeys(finding.why_untested.values())))
        untested.setdefault(f", since {why}" * bool(why), []).append(finding.bound.label)
    sentences = [
        f"No setting{among} could test {listed(labels, 'or')}{since}."
        for since, labels in untested.items()
    ]
    if tested := [x for x in unbroken if x.tried]:
        counts = {id: [x.tried[id] for x in tested if id in x.tried] for id in PROBLEMS}
        each = [f"{_settings(x)} of the {PROBLEMS[id].name}" for id, x in counts.items() if x]
        labels = listed([x.bound.label for x in tested], "or")
        sentences.append(f"Nothing broke {labels}{among}. Tried: {listed(each)}.")
        for id, problem in PROBLEMS.items():
            if missed := [x for x in tested if id in x.why_untested]:
                labels = listed([x.bound.label for x in missed], "or")
                why = listed(list(dict.fromkeys(x.why_untested[id] for x in missed)))
                sentences.append(f"The {problem.name} could not test {labels}, since {why}.")
    if skipped := [x.left_out for x in unbroken if x.left_out]:
        sentences.append(f"Left out for lack of time: {_settings(skipped)}.")
    for first in dict.fromkeys(x.faults[0] for x in unbroken if x.faults):
        counts_left = [len(x.faults) for x in unbroken if first in x.faults[:1]]
        sentences.append(f"Left out for an error: {_settings(counts_left)}. The first: {first}")
    return " ".join(sentences + ["This is no proof."] * bool(tested))


def _settings(counts: Sequence[int]) -> str:
    fewest, most = min(counts), max(counts)
    return f"{fewest:,} to " * (fewest < most) + counted(most, "setting")


def _text(value: object) -> str:
    return link_text(list(value) if isinstance(value, tuple) else value)


def _setting(scenario: Scenario) -> dict[str, Any]:
    return {name: scenario[name] for name in ("problem", *shared_names(scenario))}


def _where(scenario: Scenario) -> str:
    changed = {"n", "m", *scenario.changes()} - {"problem"}
    values = [
        f"{kind.symbol or name} = {exact(value) if kind.symbol else kind.text(value)}"
        for name, value in _setting(scenario).items()
        if name in changed and (kind := scenario.parameters[name])
    ]
    return f"in the {PROBLEMS[scenario.problem].name}, at {listed(values)}"


def _how(evidence: Evidence) -> str:
    if isinstance(evidence, Failures):
        rate = evidence.rate
        return (
            f"it fails on {rate.failures:,} of {rate.draws:,} fresh training sets, where its "
            f"guarantee allows a share of {exact(evidence.allowed)}"
        )
    pair = evidence.value, evidence.true_loss
    digits = next(k for k in range(4, 18) if number(pair[0], k) != number(pair[1], k))
    value, truth = (number(x, digits) for x in pair)
    if evidence.runs:
        return f"it is {value}, and the true loss averages {truth} on {evidence.runs:,} fresh sets"
    return f"it is {value}, below the exact average true loss of {truth}"
