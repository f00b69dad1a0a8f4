"""Formulas in LaTeX, in symbols and with the current numbers put in."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..bounds.bound import Step
from ..bounds.catalogue import BOUNDS
from ..evaluation import evaluate
from ..scenario import PARAMETERS, Scenario
from ..wording import latex_number

_PLACEHOLDER = re.compile(r"<(\w+)>")
_KL_TOTAL = {"kl_total": Step(r"\Sigma", "<kl_env> + <n> * <kl_task>")}

_VARIANCE = {
    "between": Step("s", r"\mathrm{Var}\,\mu"),
    "within": Step("v", r"\mathbb{E}\,\mu(1 - \mu)"),
}
_TRUE_LOSS = (
    r"<within> + \frac{<alpha>^2 * <within>}{<m>}"
    r" + (1 - <alpha>)^2 * \left(<between> + \frac{<between> + <within>/<m>}{<n>}\right)"
)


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
            rows += [f"={{}}&{self.numbers}", rf"={{}}&\boxed{{{self.value}}}"]
        rows += [rf"{'' if i else _WHERE}&{row}" for i, row in enumerate(self.where)]
        return r"\begin{aligned}" + r" \\[0.5em] ".join(rows) + r"\end{aligned}"


_WHERE = r"\text{where }"


def worked_bound(scenario: Scenario, id: str) -> Worked:
    bound, results = BOUNDS[id], evaluate(scenario.replace(bounds=[id]))
    parts = results.bounds[id]
    templates = bound.latex + "".join(step.definition for step in bound.steps.values())
    steps = {**bound.steps, **(_KL_TOTAL if "<kl_total>" in templates else {})}
    arrays = {**results.values, "kl_total": results.inputs.kl_total, **parts.steps}
    values = {name: float(array[0]) for name, array in arrays.items()}
    return _work(scenario, bound.latex, steps, values, float(parts.total[0]))


def worked_truth(scenario: Scenario) -> Worked:
    environment, truth = scenario.environment, evaluate(scenario.replace(bounds=())).truth
    assert environment and truth
    values = {name: float(scenario[name]) for name in ("n", "m", "alpha")}
    values |= {"between": environment.between_variance, "within": environment.within_variance}
    return _work(scenario, _TRUE_LOSS, _VARIANCE, values, float(truth.total[0]))


def _work(
    scenario: Scenario,
    template: str,
    steps: Mapping[str, Step],
    values: Mapping[str, float],
    total: float,
) -> Worked:
    symbols = {name: parameter.latex for name, parameter in PARAMETERS.items()}
    symbols |= {name: step.symbol for name, step in steps.items()}
    applies = not math.isnan(total)

    def written(name: str) -> str:
        given = name in PARAMETERS and scenario[name] is not None
        return latex_number(values[name], 12 if given else 5)

    def operand(match: re.Match[str]) -> str:
        text = written(match[1])
        return f"({text})" if "10^" in text else text

    def in_symbols(text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: f"{{{symbols[match[1]]}}}", text).replace(
            " * ", r"\,"
        )

    def in_numbers(text: str) -> str:
        return _PLACEHOLDER.sub(operand, text).replace(" * ", r" \cdot ")

    def explained(name: str, step: Step) -> str:
        forms = [step.symbol, in_symbols(step.definition)]
        if applies and name in values:
            forms += [in_numbers(step.definition) if "<" in step.definition else "", written(name)]
        return " = ".join(form for form in forms if form)

    return Worked(
        symbols=in_symbols(template),
        numbers=in_numbers(template) if applies else "",
        value=latex_number(total) if applies else "",
        where=tuple(explained(name, step) for name, step in steps.items()),
    )
