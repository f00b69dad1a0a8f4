"""Formulas in LaTeX, in symbols and with the current numbers put in."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...analysis.evaluation import Results, evaluate
from ...bounds.bound import Bound
from ...bounds.parameters import INPUTS
from ...bounds.quantities import Parts
from ...bounds.templates import KL_TOTAL, PLACEHOLDER, Quantity, aligned, in_symbols
from ...bounds.user import PLAIN_INPUTS, TERM_INPUTS, TYPED_ID
from ...scenario import Scenario, bounds_of, posed_problem, problem_of
from ...support.memo import memo
from ...support.wording import latex_number


@dataclass(frozen=True)
class Worked:
    symbols: str
    numbers: str  # empty where the bound does not apply
    value: str
    where: tuple[str, ...]

    @property
    def latex(self) -> str:
        rows = [f"&{self.symbols}"]
        if self.numbers:
            rows += [f"={{}}&{self.numbers}"] * (self.numbers != self.symbols)
            rows += [rf"={{}}&\boxed{{{self.value}}}"]
        return aligned(rows, self.where)


@memo(size=128)
def worked_bound(scenario: Scenario, id: str) -> Worked:
    return worked_from(scenario, bounds_of(scenario)[id], evaluate(scenario.replace(bounds=[id])))


def worked_from(scenario: Scenario, bound: Bound, results: Results) -> Worked:
    where = bound.named
    if problem := problem_of(scenario):
        for term in () if bound.is_claimed else bound.requires:
            where |= problem.term_where.get(term, {})
    return _work(scenario, bound.latex, where, results, results.bounds[bound.id])


def typed_names_in_latex() -> dict[str, str]:
    """The names that a formula can use, with their symbols."""
    plain = {name: kind.latex for name, kind in INPUTS.items() if name in PLAIN_INPUTS}
    plain |= {name: quantity.symbol for name, quantity in KL_TOTAL.items()}
    return plain | {name: x.latex for name, x in TERM_INPUTS.items()}


def typeset(scenario: Scenario) -> str:
    """Its typed formula in symbols. Nothing is computed for this."""
    return in_symbols(bounds_of(scenario)[TYPED_ID].latex, typed_names_in_latex())


def worked_truth(scenario: Scenario) -> Worked:
    problem, results = posed_problem(scenario), evaluate(scenario.replace(bounds=()))
    assert results.truth
    return _work(scenario, problem.truth_latex, problem.truth_where, results, results.truth)


def _work(
    scenario: Scenario, template: str, where: Mapping[str, Quantity], results: Results, parts: Parts
) -> Worked:
    arrays = {**results.values, "kl_total": results.inputs.kl_total, **parts.intermediates}
    values, total = {name: float(array[0]) for name, array in arrays.items()}, parts.total[0]
    symbols = {name: kind.latex for name, kind in {**INPUTS, **scenario.parameters}.items()}
    symbols |= {name: quantity.symbol for name, quantity in where.items()}
    applies = not math.isnan(total)

    def written(name: str) -> str:
        given = scenario.get(name) is not None
        return latex_number(values[name], 12 if given else 5)

    def operand(match: re.Match[str]) -> str:
        text = written(match[1])
        return f"({text})" if "10^" in text else text

    def in_numbers(text: str) -> str:
        return PLACEHOLDER.sub(operand, text).replace(" * ", r" \cdot ")

    def explained(name: str, quantity: Quantity) -> str:
        forms = [quantity.symbol, in_symbols(quantity.definition, symbols)]
        if applies and name in values:
            forms += [
                in_numbers(quantity.definition) if "<" in quantity.definition else "",
                written(name),
            ]
        return " = ".join(form for form in forms if form)

    return Worked(
        symbols=in_symbols(template, symbols),
        numbers=in_numbers(template) if applies else "",
        value=latex_number(total) if applies else "",
        where=tuple(explained(name, quantity) for name, quantity in where.items()),
    )
