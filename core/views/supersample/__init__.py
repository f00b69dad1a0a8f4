"""The figures of `/supersample`."""

from ..view import View
from . import words
from .inequalities import inequalities
from .information import information
from .matrix import observer, selections

_LEARNER = ("n", "m", "alpha", "probs", "means")
_DRAW = (*_LEARNER, "seed", "task_picks", "sample_picks")

VIEWS = {
    "selections": View(
        draw=selections,
        reading=words.selections_answer,
        subject=lambda scenario: (
            "A meta-supersample, as in Fig. 1 of Rezazadeh et al., with the tasks that R selects "
            "and the samples that S selects."
        ),
        notes=lambda scenario, figure: [words.SUM_NOTE],
        stated=_DRAW,
    ),
    "observer": View(
        draw=observer,
        reading=words.observer_answer,
        subject=lambda scenario: (
            "What an observer of the meta-supersample and the meta-learner's output U can infer "
            "about the selections."
        ),
        rows=words.posterior,
        stated=_DRAW,
    ),
    "information": View(
        draw=information,
        reading=words.information_answer,
        subject=lambda scenario: (
            "What the outputs U and W reveal about the selections (CMI) and about the data (MI), "
            "with CMI's ceilings."
        ),
        notes=lambda scenario, figure: words.information_notes(scenario),
        rows=words.information_rows,
        stated=(*_LEARNER, "seed"),
    ),
    "inequalities": View(
        draw=inequalities,
        reading=words.inequalities_answer,
        subject=lambda scenario: (
            "The exact left-hand sides of Propositions 1 and 2 of Rezazadeh et al., and of their "
            "Eq. 24 and 25, against λ."
        ),
        notes=lambda scenario, figure: words.inequalities_notes(scenario),
        rows=words.inequalities_rows,
        stated=_LEARNER,
    ),
}
