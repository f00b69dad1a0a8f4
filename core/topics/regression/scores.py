"""The RMSE over seeds, beside the Cauchy column of Guan & Lu's Table 5."""

import math

import numpy as np

from ...figures.description import Axis, DotChart, Dots, KeyEntry, Rule
from ...figures.style import INK, MUTED
from ...learning.regression.experiment import Result, Score
from ...support.wording import DASH, counted, listed, number
from ..model.view import ExplainedFigure, Rows
from .look import STYLES
from .parameters import METHODS

# The paper's rows GOHP-NN, PACOH-NN, Vanilla BNN and MAML: mean and standard deviation.
TABLE_5 = {"gohp": (0.198, 0.016), "pacoh": (0.195, 0.001), "scratch": (0.327, 0.008)}
TABLE_5 |= {"maml": (0.219, 0.004)}
_NO_CERTIFICATE = (
    "These are measured errors, not certificates: the training loss, a negative log-likelihood, "
    "is unbounded."
)


def scores(result: Result) -> ExplainedFigure:
    notes = [*result.warnings, _NO_CERTIFICATE]
    if result.env == "cauchy" and (result.n, result.m) != (20, 20):
        notes.append("Table 5 has n = 20 and m = 20, unlike this run.")
    subject = f"Each method's RMSE on new tasks. {result.basis}"
    return ExplainedFigure(
        _chart(result), _takeaway(result), notes, _rows(result), table_subject=subject
    )


def _chart(result: Result) -> DotChart:
    found, seeds = result.scores, len(result.seeds)
    rows: list[tuple[str, str, float, float, bool]] = []  # id, name, mean, sd, whether ours
    for method, score in found.items():
        rows.append((method, METHODS[method], score.rmse, score.sd, True))
        if result.env == "cauchy":
            rows.append((f"{method}_table_5", "in Table 5", *TABLE_5[method], False))
    ids, names, *numbers, ours = zip(*rows, strict=True)
    mean, sd = np.array(numbers)
    colours = tuple(STYLES[id.removesuffix("_table_5")].colour for id in ids)
    series = [
        Dots("rmse", "This run", np.where(ours, mean, np.nan), "●", colours, (mean - sd, mean + sd))
    ]
    key = [KeyEntry(f"This run: {counted(seeds, 'seed')}", INK, "●")]
    if result.env == "cauchy":
        series.append(Dots("table_5", "Table 5", np.where(ours, np.nan, mean), "◇", colours))
        key.append(KeyEntry("Guan & Lu's Table 5: n = m = 20, 5 seeds", INK, "◇"))
    if seeds > 1:
        for place, seed in enumerate(result.seeds):
            values = [found[id].by_seed[place] if id in found else np.nan for id in ids]
            series.insert(0, Dots(f"seed_{seed}", f"Seed {seed}", np.array(values), "|", (MUTED,)))
        key.append(KeyEntry("One seed", MUTED, "|"))
    highest = max(np.nanmax([dots.values for dots in series]), *np.fmax(mean, mean + sd))
    return DotChart(
        summary="Each method's RMSE on new tasks.",
        note=result.basis
        + " Bars reach one standard deviation over seeds." * bool(np.isfinite(sd).any()),
        x=Axis("RMSE on new tasks, in the units of y", (0, 1.08 * highest or 1), name="rmse"),
        ids=ids,
        rows=names,
        series=tuple(series),
        texts=tuple(map(_with_spread, mean, sd)),
        rule=Rule("This run's floor", result.floor) if result.floor else None,
        key=tuple(key),
        data={"method": ids, "rmse": mean, "rmse_sd": sd}
        | {dots.id: dots.values for dots in reversed(series) if dots.symbol == "|"}
        | {
            name: [getattr(found[id], field) if id in found else np.nan for id in ids]
            for name, field in (("rmse_se", "se"), ("coverage", "coverage"))
        },
    )


def _takeaway(result: Result) -> str:
    found = result.scores
    method = next((name for name in found if name != "scratch"), "scratch")
    rmse = found[method].rmse
    text = f"{METHODS[method]} has a root-mean-square error (RMSE) of {number(rmse, 3)}"
    if method != "scratch" and "scratch" in found and (without := found["scratch"].rmse):
        change = rmse / without - 1
        near = f"{abs(change):.0%} {'above' if change > 0 else 'below'}"
        text += f", {near if change < 1 else f'{number(change + 1, 2)} times'} no meta-learning's"
    if others := [name for name in found if name not in (method, "scratch")]:
        each = [f"{METHODS[name]} has {number(found[name].rmse, 3)}" for name in others]
        text += f". {listed(each)}"
    if result.floor:
        floor = number(result.floor, 3)
        text += f". The floor, {floor}, is the RMSE of an oracle who knows how tasks are drawn"
    return f"{text}."


def _rows(result: Result) -> Rows:
    def row(method: str, score: Score) -> dict[str, str]:
        paper = {"Table 5": _with_spread(*TABLE_5[method])} if result.env == "cauchy" else {}
        return {
            "Method": METHODS[method],
            "RMSE": number(score.rmse, 3),
            "SD over seeds": number(score.sd, 2) if len(result.seeds) > 1 else f"{DASH} (one seed)",
            "Standard error over tasks": number(score.se, 2),
            "Inside the 95% band": f"{DASH} (no band)"
            if math.isnan(score.coverage)
            else f"{score.coverage:.1%}",
        } | paper

    return [row(method, score) for method, score in result.scores.items()]


def _with_spread(mean: float, sd: float) -> str:
    if math.isnan(sd):
        return number(mean, 3)
    return f"{mean:.3f} ± {sd:.3f}" if 0.1 <= mean < 1 else f"{number(mean, 3)} ± {number(sd, 2)}"
