"""The `/supersample` page without its widgets: what conditional mutual information (CMI) measures.

The page shows the construction of Rezazadeh et al. on a few coin tasks. A meta-supersample is a
table of 2n tasks with 2m samples each. Random bits select the n training tasks (R) and m samples of
each (S). CMI is what the meta-learner's output U, or a task's prediction W, reveals about those
bits. This file declares the page (`TOPIC`) and its figures (`VIEWS`), as functions of a scenario,
which is the checked values of the page's parameters. The module `setting` has the parameters,
`matrix` and `information` draw, and `words` has the text.
"""

from ...analysis.tables import ResultTable, bounds_table
from ...bounds.sources import JOSE_SIMEONE, REZAZADEH
from ...problems.bernoulli.parameters import TASK_PRESETS
from ...scenario import Scenario
from ..model.topic import Topic
from ..model.view import View
from . import words
from .information import QUOTES, inequalities, information
from .matrix import observer, selections
from .setting import ON_THIS_PAGE, check, same_selections

# Captions state these parameters. The first group decides the tasks and the learner, and the second
# also decides one meta-supersample and its selections.
_LEARNER = ("n", "m", "alpha", "probs", "means")
_DRAW = (*_LEARNER, "seed", "task_picks", "sample_picks")

VIEWS = {
    "selections": View(
        name="The selections",
        draw=selections,
        takeaway=words.selections_takeaway,
        subject=lambda scenario: (
            "A meta-supersample, which is a table with twice the tasks and samples that training "
            "needs, as in Fig. 1 of Rezazadeh et al. The random bits R select the training tasks, "
            "and S their samples."
        ),
        notes=lambda scenario, figure: words.selections_notes(scenario),
        caption_names=_DRAW,
    ),
    "observer": View(
        name="The observer",
        question="What does the output give away?",
        introduction="An observer sees the whole table of coin flips, but not the **selection**: "
        "the random bits R and S that picked the training set from it. The observer is then told "
        "the learner's output **U**, which is the mean of the training set.",
        notes=lambda scenario, figure: words.observer_notes(scenario),
        table_subject=lambda scenario: "The selections that fit the meta-learner's output U.",
        draw=observer,
        takeaway=words.observer_takeaway,
        subject=lambda scenario: (
            "What an observer of the meta-supersample and the meta-learner's output U can infer "
            "about the selections."
        ),
        rows=words.posterior_rows,
        # The meta-learner's output U does not depend on α.
        caption_names=tuple(name for name in _DRAW if name != "alpha"),
    ),
    "information": View(
        name="CMI against MI",
        question="How does CMI differ from mutual information?",
        introduction="Mutual information (**MI**) is what an output reveals about the training "
        "data. Conditional MI (**CMI**) is what it reveals about which data were picked from a "
        "known table. The outputs are the meta-learner's mean **U** and a task's prediction "
        "**W**.",
        draw=information,
        takeaway=words.information_takeaway,
        subject=lambda scenario: (
            "What the outputs U and W reveal about the selections (CMI) and about the data (MI), "
            "with CMI's ceilings."
        ),
        notes=lambda scenario, figure: words.information_notes(scenario),
        rows=words.information_rows,
        caption_names=(*_LEARNER, "seed"),
    ),
    "inequalities": View(
        name="The inequalities",
        question="Do the inequalities behind the CMI bound hold?",
        introduction="The proof of the CMI bound rests on two inequalities, one for new samples "
        "of a task and one for new tasks. Each says that a certain average is at most 1 for every "
        "number λ. For a few coins, we can compute those averages exactly.",
        table_subject=lambda scenario: (
            "The quantities behind Propositions 1 and 2 of Rezazadeh et al."
        ),
        draw=inequalities,
        takeaway=words.inequalities_takeaway,
        subject=lambda scenario: (
            "The exact left-hand sides of Propositions 1 and 2 of Rezazadeh et al., and of their "
            "Eq. 24 and 25, against λ."
        ),
        notes=lambda scenario, figure: words.inequalities_notes(scenario),
        rows=words.inequalities_rows,
        caption_names=_LEARNER,
    ),
}


def _table(scenario: Scenario, parts: bool) -> ResultTable:
    """Return the table of bounds that the page `/` gives for the same tasks and learner.

    With `parts`, each bound is also split into training loss, environment level (the cost of a new
    task) and task level (the cost of new samples).
    """
    return bounds_table(Scenario(**{name: scenario[name] for name in _LEARNER}), parts)


TOPIC = Topic(
    id="supersample",
    menu="Understand",
    question="What does CMI measure?",
    introduction="Conditional mutual information (**CMI**) is a way to bound overfitting. We draw "
    "twice as many tasks (coins) and samples (flips) as we need, and random bits then pick the "
    "training set from this table: **R** picks the tasks, and **S** picks their samples.",
    parameters=ON_THIS_PAGE,
    sliders=("n", "m", "alpha"),
    figures=VIEWS,
    table=_table,
    check=check,
    carried_over=same_selections,  # Each task keeps its selections when m changes.
    presets=TASK_PRESETS,
    # A lesson's text can show the current values of these quantities and parameters.
    quotes=lambda scenario: QUOTES,
    quotable=("probs", "means"),
    sources=(REZAZADEH, JOSE_SIMEONE),
)
