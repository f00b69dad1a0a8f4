"""A figure's caption, which states the parameters that decide it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.evaluation import current_value
from ..analysis.promises import Promise, promises
from ..bounds.bound import Bound
from ..bounds.parameters import KL_VALUES
from ..bounds.sources import DERIVED
from ..figures.axes import within
from ..figures.description import Figure, LineChart
from ..figures.print_options import PrintOptions, letter
from ..scenario import Scenario, bounds_of, problem_of
from ..support.wording import listed, number
from ..topics.common.captions import about_yardsticks, coincidences
from ..topics.common.claims import typed_in_words
from ..topics.common.exhibit import Exhibit
from ..topics.common.lookup import bounds_shown, drawn_of, inputs_read, simulation_notes, view_of
from ..topics.common.rings import rings_note
from ..topics.common.setting_words import differences, in_words, that_matter
from ..topics.common.stated import setting_behind
from .latex_text import escaped, with_codes
from .subject import Subject

_PROMISES = {
    Promise.PROBABILITY: "With probability 1 − δ",
    Promise.CLAIMED: "Claimed to hold with probability 1 − δ",
    Promise.AVERAGE: "On average over training sets",
    Promise.CLAIMED_ON_AVERAGE: "Claimed to hold on average",
    Promise.WHAT_IF: "What-if, with no guarantee for this learner",
    Promise.ASSUMES_INDEPENDENCE: "Assuming independence, with no guarantee for χ above 1",
    Promise.HINDSIGHT: "Tuned in hindsight, with no guarantee",
}
# The inputs that vary between training sets, and whose means a figure of a problem uses.
_EXPECTED = {
    "training loss": ("train_loss",),
    "KL values": KL_VALUES,
    "hold-out scores": ("test_loss", "test_variance"),
}


@dataclass(frozen=True)
class _Words:
    """One figure's caption, in the pieces that panels can have in common."""

    title: str
    subject: str
    promises: Sequence[str] = ()
    parameters: Sequence[str] = ()  # each with its value
    rest: Sequence[str] = ()

    def __str__(self) -> str:
        stated = self.parameters and f"Parameters: {', '.join(self.parameters)}."
        texts = (self.title and sentence(self.title), self.subject, *self.promises, stated)
        return " ".join(str(text) for text in (*texts, *self.rest) if text)


def caption(subjects: Sequence[Subject], title: str = "") -> str:
    """A title follows "Figure:", so that a spreadsheet cannot read it as a formula."""
    each = [_words(subject) for subject in subjects]
    if len(each) == 1:
        return "Figure: " * bool(each[0].title) + str(each[0])
    return (title and f"Figure: {sentence(title)} ") + _of_panels(each)


def latex_caption(subjects: Sequence[Subject], look: PrintOptions) -> str:
    def settable(subject: Subject) -> Subject:
        if not isinstance(source := subject.source, Exhibit):
            return subject
        figure = replace(subject.figure, summary=with_codes(subject.figure.summary))
        return Subject(replace(source, figure=figure, setting=with_codes(source.setting)))

    text = caption(list(map(settable, subjects)), look.title).removeprefix("Figure: ")
    return f"\\caption{{{escaped(text, look.math)}}}\n"


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def parameters_in_words(scenario: Scenario, of_table: bool = False) -> str:
    parameters, rest = _parameters(scenario, of_table)
    return str(_Words("", "", parameters=parameters, rest=rest))


def _of_panels(each: Sequence[_Words]) -> str:
    """What all panels have in common is said once."""

    def split(pieces: list[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
        common = [text for text in pieces[0] if all(text in others for others in pieces)]
        return common, [[text for text in own if text not in common] for own in pieces]

    subject, subjects = split([[words.subject] for words in each])
    promises, own_promises = split([words.promises for words in each])
    parameters, own_parameters = split([words.parameters for words in each])
    rest, own_rest = split([words.rest for words in each])
    panels = [
        _Words(words.title, "".join(subjects[k]), own_promises[k], own_parameters[k], own_rest[k])
        for k, words in enumerate(each)
    ]
    texts = [
        f"{letter(k)} {str(words) or 'As stated for all panels.'}" for k, words in enumerate(panels)
    ]
    stated = f"In all panels: {', '.join(parameters)}." if parameters else ""
    return " ".join(filter(None, (*subject, *texts, stated, *promises, *rest)))


def _words(subject: Subject) -> _Words:
    scenario, figure = subject.source, subject.figure
    if isinstance(scenario, Exhibit):
        notes = [x for x in re.split(r"(?<=\.) ", figure.note) if x not in scenario.setting]
        rest = [*notes, scenario.scope, scenario.setting]
        return _Words(figure.title, sentence(figure.summary), rest=rest)
    view = view_of(scenario)
    bounds = [bounds_of(scenario)[id] for id in bounds_shown(scenario) if view.guaranteed]
    unmarked = view.sweeps and "point" in subject.leave_out
    parameters, rest = _parameters(scenario, marked=not unmarked)
    rest += simulation_notes(scenario, figure)
    if view.sweeps:
        rest += _marks(figure)
        for place, pin in enumerate(scenario.pins, 1):
            which = f" ({place}, strongest first)" if len(scenario.pins) > 1 else ""
            changed = in_words(pin, differences(pin, scenario)) or "the same parameters"
            rest.append(f"Faint lines{which}: {changed}.")
    if isinstance(figure, LineChart):
        rest.append(rings_note(scenario, (*figure.lines, *figure.faint)))
    shows = view.subject(scenario)
    if "point" in subject.leave_out and isinstance(figure, LineChart):
        shows = shows.partition(" The vertical line ")[0]
    return _Words(figure.title, shows, _promises(scenario, bounds, view.sweeps), parameters, rest)


def _parameters(
    scenario: Scenario, of_table: bool = False, marked: bool = True
) -> tuple[list[str], list[str]]:
    """Return each parameter in words, and the sentences that follow that list.

    Those give the computed KL values, a typed bound's formula, and the chosen bounds that are left
    out. Unless the figure has the current point `marked`, nothing is said of that point.
    """
    view, drawn = view_of(scenario), drawn_of(scenario)
    chosen = (of_table and view.table_names) or view.caption_names
    if chosen is None:
        swept = [scenario.x_sweep.name] if view.sweeps else []  # the figure marks its value
        chosen = tuple(setting_behind(scenario, drawn.shown, swept))
    names = that_matter(scenario, chosen(scenario) if callable(chosen) else chosen)
    names = [name for name in names if marked or name != scenario.x_sweep.name]
    computed = [
        f"{scenario.number(name).symbol} = {number(current_value(scenario, name))}"
        for name in KL_VALUES
        if marked and name in names and scenario[name] is None
    ]
    stated = [in_words(scenario, [name], explained=True) for name in names]
    at_this_point = f"At this point {listed(computed)} nats." if computed else ""
    return stated, [at_this_point, typed_in_words(scenario, drawn.shown), *drawn.omissions()]


def _marks(chart: Figure) -> list[str]:
    """Sentences on the vertical line and the shading, if the zoom leaves them in sight."""
    if not isinstance(chart, LineChart):
        return []
    ruled = chart.rule and np.isfinite(within(chart.x, np.array(chart.rule.x)))
    shaded = chart.shading and np.any(chart.shading.y < chart.y.range[1])
    whose = "Bounds in full colour" if chart.faint else "Bounds"
    found = (
        "The vertical line marks that point." if ruled else "",
        f"{whose} are vacuous in the shaded region." if shaded else "",
        *about_yardsticks(chart),
        coincidences(chart),
    )
    return [text for text in found if text]


def _promises(scenario: Scenario, bounds: list[Bound], along_sweep: bool) -> list[str]:
    """Return a sentence for each kind of guarantee, which names the bounds that give it."""
    sentences = []
    for kind, words in _PROMISES.items():
        group = [bound for bound in bounds if kind in promises(bound, scenario, along_sweep)]
        has_delta = kind in (Promise.PROBABILITY, Promise.CLAIMED)
        if has_delta and problem_of(scenario) and not view_of(scenario).per_draw:
            read = inputs_read(scenario, [bound.id for bound in group])
            if expected := [text for text, names in _EXPECTED.items() if read.intersection(names)]:
                words += f", evaluated at the expected {listed(expected)}"
        if group:
            sentences.append(f"{words}: {listed([bound.label for bound in group])}.")
    if derived := [bound.label for bound in bounds if bound.is_derived or bound.source is DERIVED]:
        sentences.append(f"Not from the papers: {listed(derived)}.")
    return sentences
