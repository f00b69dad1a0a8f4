"""The text of `/gibbs`: each figure's takeaway, notes and table, and the numbers for lessons.

A takeaway is the sentences under a figure that say what its numbers show. Each is a function of a
scenario, the checked values of the page's parameters. The page compares hyper-posteriors, which are
distributions over the centre u of the tasks' prior. The Gibbs one minimises the bound, PACOH's is
another algorithm's choice, and "yours" is the Gibbs one as the user has changed it.
"""

from functools import partial

from ...problems.bernoulli.gibbs import STEP, centre, spread
from ...scenario import Scenario
from ...support.wording import exact, number
from ..model.quotes import Quote
from ..model.view import Rows
from .densities import centres_at, shown_task
from .setting import axis_of, candidates, is_perturbed, model_of, users_hyper_posterior

PACOH_NOTE = (
    "PACOH minimises a different bound, with another base learner. Here only its "
    "hyper-posterior is taken, and scored with Corollary 3.3."
)


def bound_takeaway(scenario: Scenario) -> str:
    """Return the sentences that compare the least bound with PACOH's and with the user's."""
    model = model_of(scenario)
    compared = candidates(scenario, model)
    best = compared["gibbs"].outcome
    opening = (
        f"The Gibbs hyper-posterior has the least bound, {_bound_text(best.bound)}, "
        f"and a true loss of {number(best.true_loss)}."
    )
    excess = number(_excess(compared["pacoh"].outcome.bound, best.bound), 3)
    pacoh = f"At PACOH's, the same bound is {excess} higher"
    if not is_perturbed(scenario):
        return f"{opening} {pacoh}. Shift or sharpen yours to see its bound rise."
    users_excess = number(_excess(compared["yours"].outcome.bound, best.bound), 3)
    return f"{opening} {pacoh}, and at yours {users_excess}."


def outcome_rows(scenario: Scenario) -> Rows:
    """Return a table row for each hyper-posterior, with its KL divergences, losses and bound.

    The user's row is left out while it equals the Gibbs one.
    """
    model = model_of(scenario)
    compared = candidates(scenario, model)
    weights = {
        "gibbs": model.weight,
        "yours": model.weight * scenario.sharpness,
        "pacoh": model.pacoh_weight,
        "hyper_prior": 0.0,
    }
    return [
        {
            "Hyper-posterior": candidate.label,
            "Weight w": number(weights[id], 3),
            "Mean u": number(candidate.outcome.hyper_mean, 3),
            "Its KL (nats)": number(candidate.outcome.kl_env, 3),
            "Task KL (nats)": number(candidate.outcome.kl_task, 3),
            "Training loss": number(candidate.outcome.train_loss),
            "True loss": number(candidate.outcome.true_loss),
            "Bound": _bound_text(candidate.outcome.bound),
        }
        for id, candidate in compared.items()
        if id != "yours" or is_perturbed(scenario)
    ]


def counts_notes(scenario: Scenario) -> list[str]:
    """Return a warning about the true loss if the user gave the counts, and otherwise no notes.

    The true loss comes from the page's environment, which may not be where the counts came from.
    """
    if not scenario.counts:
        return []
    model = model_of(scenario)
    outcome = model.outcome(model.hyper_posterior())
    violation = " Here it is below that loss." if outcome.bound < outcome.true_loss else ""
    return [
        "The true loss is that of the chosen environment. The bound covers it only if "
        f"the counts were drawn from there.{violation}"
    ]


def bound_notes(scenario: Scenario) -> list[str]:
    """Return the notes under the figure of the bound against a parameter."""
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


def task_takeaway(scenario: Scenario) -> str:
    """Return the sentences that say how the highlighted task's data move its prediction."""
    model = model_of(scenario)
    task, masses = shown_task(scenario, model), users_hyper_posterior(scenario, model)
    count = model.counts[task - 1]
    prior, posterior = model.mean_prior(masses), model.task_posterior(masses, count)
    return (
        f"In task {task}, {count} of {model.m} samples are 1. Its Gibbs posterior moves the "
        f"mean prediction from {number(centre(prior), 3)} to {number(centre(posterior), 3)}. "
        f"All curves are averaged over {which_hyper_posterior(scenario)} hyper-posterior."
    )


def which_hyper_posterior(scenario: Scenario) -> str:
    """Return the words that name the user's hyper-posterior, to go before that noun."""
    return "the shifted or sharpened" if is_perturbed(scenario) else "the Gibbs"


def svgd_takeaway(scenario: Scenario) -> str:
    """Return the sentences that compare the particles of SVGD with the exact density.

    They describe the last step, so that they stay true while the step's slider plays.
    """
    centres, masses = centres_at(scenario)[-1], model_of(scenario).hyper_posterior()
    return (
        f"Played to the end, the particles reach the mean {number(centres.mean(), 3)} and "
        f"the standard deviation {number(centres.std(), 3)}. The exact density has "
        f"{number(centre(masses), 3)} and {number(spread(masses), 3)}."
    )


def svgd_notes(scenario: Scenario) -> list[str]:
    """Return the notes under the SVGD figure, with the reasons why its particles may fit badly."""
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


def _bound_text(value: float) -> str:
    """Return a bound as text, marked as vacuous if it is 1 or more and so says nothing."""
    return number(value) + (" (vacuous)" if value >= 1 else "")


def _excess(bound: float, least: float) -> float:
    """Return how far a bound is above the least one, or 0 if that is only rounding error."""
    return bound - least if abs(bound - least) > 1e-13 * least else 0.0


# A lesson quotes a number by a hyper-posterior's id and one of these endings, such as "gibbs.true".
# Each ending stands for a field of that hyper-posterior's outcome.
_QUOTED_FIELDS = {"": "bound", ".true": "true_loss"} | {
    f".{name}": name for name in ("train_loss", "kl_env", "kl_task")
}


def _quoted_value(id: str, name: str, scenario: Scenario) -> float:
    """Return the field `name` of the outcome of the hyper-posterior with this id."""
    return float(getattr(candidates(scenario, model_of(scenario))[id].outcome, name))


QUOTES = {
    id + end: Quote(partial(_quoted_value, id, name))
    for id in ("gibbs", "yours", "pacoh", "hyper_prior")
    for end, name in _QUOTED_FIELDS.items()
}
# The user's counts decide n, whatever its slider says.
QUOTES["n"] = Quote(lambda scenario: len(model_of(scenario).counts), whole=True)
