"""`/gibbs`: the hyper-posterior that minimises Catoni's bound."""

from ...bounds.sources import GUAN_LU, ROTHFUSS_ET_AL
from ...problems.bernoulli.presets import TASK_PRESETS
from ...scenario import Scenario
from ..common.topic import Topic, no_table
from ..common.view import View
from . import words
from .curves import bound_and_truth, minimum
from .densities import hyper_posteriors, settling, shown_task, task_posteriors
from .setting import ON_THIS_PAGE, axis_of, caption_names, check, is_perturbed, model_of
from .words import QUOTES

_BOUND = "the bound of Guan & Lu's Corollary 3.3, which holds with probability 1 − δ"
_YOURS = "Yours is the Gibbs hyper-posterior, shifted and sharpened."


def _with_yours(scenario: Scenario) -> tuple[str, ...]:
    return caption_names(scenario, "delta", "shift", "sharpness")


def _caveats(scenario: Scenario, with_yours: bool = False) -> str:
    yours = [_YOURS] if with_yours or is_perturbed(scenario) else []
    return " ".join([*yours, words.PACOH_NOTE, *words.counts_notes(scenario)])


VIEWS = {
    "hyper": View(
        name="Hyper-posteriors",
        draw=hyper_posteriors,
        reading=words.answer,
        subject=lambda scenario: (
            f"Hyper-posteriors over the prior's centre, each with {_BOUND}. {_caveats(scenario)}"
        ),
        notes=lambda scenario, figure: words.counts_notes(scenario),
        controls=lambda scenario: ("m" if scenario.counts else "n", "sharpness"),
        rows=words.outcomes,
        table_subject=lambda scenario: f"Each hyper-posterior, with {_BOUND}",
        caption_names=_with_yours,
    ),
    "minimum": View(
        name="The minimum",
        draw=minimum,
        reading=words.answer,
        subject=lambda scenario: (
            f"The Gibbs hyper-posterior minimises {_BOUND}. The x axis is the "
            f"{scenario.perturbation} of yours. {_caveats(scenario, True)}"
        ),
        notes=lambda scenario, figure: [words.PACOH_NOTE, *words.counts_notes(scenario)],
        controls=lambda scenario: ("shift", "sharpness"),
        rows=words.outcomes,
        table_subject=lambda scenario: f"Each hyper-posterior, with {_BOUND}",
        caption_names=_with_yours,
    ),
    "posteriors": View(
        name="Each task",
        draw=task_posteriors,
        reading=words.task_answer,
        subject=lambda scenario: (
            "The training tasks' Gibbs posteriors and their prior, averaged over "
            f"{words.whose(scenario)} hyper-posterior. Task "
            f"{shown_task(scenario, model_of(scenario))} is in bold."
        ),
        caption_names=lambda scenario: caption_names(scenario, "shift", "sharpness"),
    ),
    "bound": View(
        name="Bound and truth",
        draw=bound_and_truth,
        reading=words.answer,
        subject=lambda scenario: (
            f"The true loss on a new task and {_BOUND}, for one training set, against "
            f"{scenario.number(axis_of(scenario)).symbol}. {_caveats(scenario)}"
        ),
        notes=lambda scenario, figure: words.bound_notes(scenario),
        rows=words.outcomes,
        table_subject=lambda scenario: f"Each hyper-posterior, with {_BOUND}",
        caption_names=_with_yours,
    ),
    "svgd": View(
        name="SVGD",
        draw=settling,
        reading=words.svgd_answer,
        subject=lambda scenario: "SVGD's particles, and the exact Gibbs hyper-posterior.",
        notes=lambda scenario, figure: words.svgd_notes(scenario),
        controls=lambda scenario: ("particles", "learning_rate"),
        caption_names=lambda scenario: caption_names(
            scenario, "particles", "steps", "learning_rate"
        ),
    ),
}


TOPIC = Topic(
    id="gibbs",
    menu="Understand",
    question="Which hyper-posterior minimises the bound?",
    parameters=ON_THIS_PAGE,
    sliders=("n", "m", "c1", "width", "delta", "shift", "sharpness", "particles", "learning_rate"),
    figures=VIEWS,
    table=no_table("Use metabounds gibbs for its bound and its true loss."),
    check=check,
    presets=TASK_PRESETS,
    quotes=lambda scenario: QUOTES,
    quotable=("probs", "means", "counts"),
    sources=(GUAN_LU, ROTHFUSS_ET_AL),
)
