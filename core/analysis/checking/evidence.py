"""What one setting shows against a bound, and whether chance or rounding could explain it."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ...bounds.bound import Bound
from ...problems.problem import Draws
from ...support.arrays import Floats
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
