"""The quantities that a lesson's text can quote.

Formulas in LaTeX, in symbols and with the current numbers put in.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ...analysis.evaluation import Results, current_value, evaluate, point_needs, yardstick_at
from ...analysis.ranking import order_in_words, ranking
from ...bounds.bound import Bound
from ...bounds.parameters import INPUTS, KL_VALUES
from ...bounds.quantities import Parts
from ...bounds.templates import KL_TOTAL, PLACEHOLDER, Quantity, aligned, in_symbols
from ...bounds.user import PLAIN_INPUTS, TERM_INPUTS, TYPED_ID
from ...problems.yardsticks import YARDSTICKS
from ...scenario import Scenario, bounds_of, posed_problem, problem_of
from ...support.memo import memo
from ...support.wording import DASH, latex_number
from ...support.workload import Computation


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


PARTS_QUOTED = {"": "value", ".gap": "gap", ".env": "environment", ".task": "task"}


@dataclass(frozen=True)
class Quote:
    value: Callable[[Scenario], float | str | Worked]
    bounds: Sequence[str] = ()  # those that it evaluates, so that its work can be estimated
    whole: bool = False  # a whole value is written with all its digits
    needs: Callable[[Scenario], Iterable[Computation]] = point_needs  # its slow calls
    is_formula: bool = False  # its value is LaTeX, or a worked formula


def catalogue_quotes(scenario: Scenario) -> dict[str, Quote]:
    """The computed inputs, the order of the bounds, the truth, and each bound's parts."""
    computed = [name for name in KL_VALUES if scenario.get(name, 0) is None]
    quotes = {name: Quote(partial(current_value, name=name)) for name in computed}
    quotes["order"] = Quote(_order, scenario.bounds)
    parts = PARTS_QUOTED
    if problem_of(scenario):
        quotes["train_loss"] = Quote(partial(current_value, name="train_loss"))
        quotes |= {f"true{end}": Quote(partial(_of_truth, part)) for end, part in parts.items()}
        quotes |= {x.column: Quote(partial(yardstick_at, yardstick=x)) for x in YARDSTICKS.values()}
        quotes |= formula_quotes("true", worked_truth)
        parts = parts | {".ratio": "ratio"}
    for id in scenario.options("bounds"):
        quotes |= {id + end: Quote(partial(_of_bound, part), [id]) for end, part in parts.items()}
        quotes |= formula_quotes(id, partial(worked_bound, id=id), [id])
    return quotes


def formula_quotes(
    id: str, worked: Callable[[Scenario], Worked], bounds: Sequence[str] = ()
) -> dict[str, Quote]:
    return {
        f"{id}.formula": Quote(worked, bounds, is_formula=True),
        f"{id}.symbols": Quote(lambda point: worked(point).symbols, bounds, is_formula=True),
    }


def _order(point: Scenario) -> str:
    return order_in_words(ranking(point).standings) or DASH


def _of_truth(part: str, point: Scenario) -> float:
    return float(getattr(ranking(point).truth, part))


def _of_bound(part: str, point: Scenario) -> float:
    for standing in ranking(point).standings:
        return standing.ratio if part == "ratio" else float(getattr(standing.split, part))
    return math.nan
