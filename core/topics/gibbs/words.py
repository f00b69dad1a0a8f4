"""The sentences and tables that read the figures.

This page's numbers for lessons.
"""

from functools import partial

from ...problems.bernoulli.gibbs import STEP, centre, spread
from ...scenario import Scenario
from ...support.wording import exact, number
from ..common.quotes import Quote
from ..common.view import Rows
from .densities import centres_at, shown_task
from .setting import axis_of, candidates, is_perturbed, model_of, yours

PACOH_NOTE = (
    "PACOH minimises a different bound, with another base learner. Here only its "
    "hyper-posterior is taken, and scored with Corollary 3.3."
)


def answer(scenario: Scenario) -> str:
    model = model_of(scenario)
    found = candidates(scenario, model)
    best = found["gibbs"].outcome
    opening = (
        f"The Gibbs hyper-posterior has the least bound, {_bound(best.bound)}, "
        f"and a true loss of {number(best.true_loss)}."
    )
    excess = number(_excess(found["pacoh"].outcome.bound, best.bound), 3)
    pacoh = f"At PACOH's, the same bound is {excess} higher"
    if not is_perturbed(scenario):
        return f"{opening} {pacoh}. Shift or sharpen yours to see its bound rise."
    own = number(_excess(found["yours"].outcome.bound, best.bound), 3)
    return f"{opening} {pacoh}, and at yours {own}."


def outcomes(scenario: Scenario) -> Rows:
    model = model_of(scenario)
    found = candidates(scenario, model)
    weights = {
        "gibbs": model.weight,
        "yours": model.weight * scenario.sharpness,
        "pacoh": model.pacoh_weight,
        "hyper_prior": 0.0,
    }
    return [
        {
            "Hyper-posterior": one.label,
            "Weight w": number(weights[id], 3),
            "Mean u": number(one.outcome.hyper_mean, 3),
            "Its KL (nats)": number(one.outcome.kl_env, 3),
            "Task KL (nats)": number(one.outcome.kl_task, 3),
            "Training loss": number(one.outcome.train_loss),
            "True loss": number(one.outcome.true_loss),
            "Bound": _bound(one.outcome.bound),
        }
        for id, one in found.items()
        if id != "yours" or is_perturbed(scenario)
    ]


def counts_notes(scenario: Scenario) -> list[str]:
    if not scenario.counts:
        return []
    model = model_of(scenario)
    outcome = model.outcome(model.hyper_posterior())
    broken = " Here it is below that loss." if outcome.bound < outcome.true_loss else ""
    return [
        "The true loss is that of the chosen environment. The bound covers it only if "
        f"the counts were drawn from there.{broken}"
    ]


def bound_notes(scenario: Scenario) -> list[str]:
    model = model_of(scenario)
    notes = [
        f"The bound multiplies the training loss by {number(model.loss_factor, 3)} at "
        f"C₁ = {exact(scenario.c1)}, whatever n and m are. The curves follow one training set."
    ]
    if scenario.counts and axis_of(scenario) == "n":
        notes.append("Each point takes the first n of your counts. They fix m, so it cannot vary.")
    if scenario.gibbs_axis in ("c1", "width"):
        notes.append("The guarantee needs C₁ and the width to be chosen before the data are seen.")
    return [*notes, *counts_notes(scenario)]


def task_answer(scenario: Scenario) -> str:
    model = model_of(scenario)
    task, masses = shown_task(scenario, model), yours(scenario, model)
    count = model.counts[task - 1]
    prior, posterior = model.mean_prior(masses), model.task_posterior(masses, count)
    return (
        f"In task {task}, {count} of {model.m} samples are 1. Its Gibbs posterior moves the "
        f"mean prediction from {number(centre(prior), 3)} to {number(centre(posterior), 3)}. "
        f"All curves are averaged over {whose(scenario)} hyper-posterior."
    )


def whose(scenario: Scenario) -> str:
    return "the shifted or sharpened" if is_perturbed(scenario) else "the Gibbs"


def svgd_answer(scenario: Scenario) -> str:
    """About where the particles end, so that it stays true while Play moves the step."""
    centres, masses = centres_at(scenario)[-1], model_of(scenario).hyper_posterior()
    return (
        f"Played to the end, the particles reach the mean {number(centres.mean(), 3)} and "
        f"the standard deviation {number(centres.std(), 3)}. The exact density has "
        f"{number(centre(masses), 3)} and {number(spread(masses), 3)}."
    )


def svgd_notes(scenario: Scenario) -> list[str]:
    notes = [
        "This is standard SVGD. The step in Guan & Lu's slides leaves the step size off the "
        "repulsion, and does not divide by the number of particles."
    ]
    masses = model_of(scenario).hyper_posterior()
    if masses.argmax() in (0, masses.size - 1):
        notes.append(
            "The exact density peaks at an edge. The particles move in logits, so they near it "
            "slowly. A larger η helps."
        )
    if spread(masses) < STEP:
        notes.append("The exact density is narrower than its grid, which the particles ignore.")
    return notes


def _bound(value: float) -> str:
    return number(value) + (" (vacuous)" if value >= 1 else "")


def _excess(bound: float, least: float) -> float:
    """How far a bound is above the least. A difference within rounding error is 0."""
    return bound - least if abs(bound - least) > 1e-13 * least else 0.0


_ENDS = {"": "bound", ".true": "true_loss"} | {
    f".{name}": name for name in ("train_loss", "kl_env", "kl_task")
}


def _outcome(id: str, name: str, scenario: Scenario) -> float:
    return float(getattr(candidates(scenario, model_of(scenario))[id].outcome, name))


QUOTES = {
    id + end: Quote(partial(_outcome, id, name))
    for id in ("gibbs", "yours", "pacoh", "hyper_prior")
    for end, name in _ENDS.items()
}
# A user's own counts decide n, whatever its slider says.
QUOTES["n"] = Quote(lambda scenario: len(model_of(scenario).counts), whole=True)
