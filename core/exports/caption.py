"""Write a figure's caption, as plain text or for LaTeX.

A caption says what the figure shows, what guarantee (`Promise`) each bound gives, and which
parameters decide the numbers. It ends with the notes that a page keeps behind "Why?". It is made
from a scenario, which is the checked values of one page's parameters, and from its view, which
describes that figure. A training run or an upload has no scenario, so its explained figure brings
the sentences. A "sweep" varies one parameter along the x axis, and a "pin" is an earlier setting
whose curves stay as faint lines.
"""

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
from ..topics.charts.measures import rings_note
from ..topics.lookup import (
    bounds_shown,
    drawn_of,
    inputs_read,
    setting_behind,
    simulation_notes,
    view_of,
)
from ..topics.model.view import ExplainedFigure
from ..topics.text.notes import about_yardsticks, coincidences, typed_in_words
from ..topics.text.setting import differences, in_words, that_matter
from .latex_text import escaped, with_codes
from .subject import Subject

# Each kind of guarantee is stated in these words, which follow the names of the bounds that give
# it. The first verb is for one bound, and the second for several.
_PROMISES = {
    Promise.PROBABILITY: ("holds", "hold", "with probability 1 − δ"),
    Promise.CLAIMED: ("is", "are", "claimed to hold with probability 1 − δ"),
    Promise.AVERAGE: ("holds", "hold", "on average over training sets"),
    Promise.CLAIMED_ON_AVERAGE: ("is", "are", "claimed to hold on average"),
    Promise.WHAT_IF: ("is a what-if,", "are what-ifs,", "with no guarantee for this learner"),
    Promise.ASSUMES_INDEPENDENCE: (
        "assumes",
        "assume",
        "independence, with no guarantee for χ above 1",
    ),
    Promise.HINDSIGHT: ("is", "are", "tuned in hindsight, with no guarantee"),
}
# These inputs of a bound vary between training sets, and a figure of a problem uses their means.
_EXPECTED = {
    "training loss": ("train_loss",),
    "KL values": KL_VALUES,
    "hold-out scores": ("test_loss", "test_variance"),
}


@dataclass(frozen=True)
class _CaptionPieces:
    """One figure's caption, in the pieces that panels can have in common. `str` joins them.

    Attributes:
        title: The figure's title, which may be empty.
        subject: The sentences that say what the figure shows.
        promises: A sentence for each kind of guarantee that its bounds give.
        parameters: A phrase for each parameter with its value, such as "m = 5".
        rest: Any further sentences. Empty ones are left out.
    """

    title: str
    subject: str
    promises: Sequence[str] = ()
    parameters: Sequence[str] = ()
    rest: Sequence[str] = ()

    def __str__(self) -> str:
        title = sentence(self.title) if self.title else ""
        stated = f"Parameters: {', '.join(self.parameters)}." if self.parameters else ""
        return " ".join(filter(None, (title, self.subject, *self.promises, stated, *self.rest)))

    def with_notes(self, notes: Sequence[str]) -> "_CaptionPieces":
        """Return the pieces with those of a figure's notes that they do not already contain."""
        text = str(self)
        return replace(self, rest=[*self.rest, *(note for note in notes if note not in text)])


def caption(subjects: Sequence[Subject], title: str = "") -> str:
    """Return the plain caption of one figure, or of several panels under a common `title`.

    Any title comes after "Figure: ", so that a spreadsheet cannot read it as a formula.
    """
    pieces = [_pieces_of(subject) for subject in subjects]
    if len(pieces) == 1:
        return f"Figure: {pieces[0]}" if pieces[0].title else str(pieces[0])
    opening = f"Figure: {sentence(title)} " if title else ""
    return opening + _caption_of_panels(pieces)


def latex_caption(subjects: Sequence[Subject], options: PrintOptions) -> str:
    """Return the caption as a LaTeX caption command.

    The names in an upload may have characters that pdfLaTeX lacks, which are written by their
    codes. Such a character in a title raises an `InputError`.
    """

    def settable(subject: Subject) -> Subject:
        if not isinstance(source := subject.source, ExplainedFigure):
            return subject
        figure = replace(subject.figure, summary=with_codes(subject.figure.summary))
        setting, notes = with_codes(source.setting), list(map(with_codes, source.notes))
        return Subject(replace(source, figure=figure, setting=setting, notes=notes))

    text = caption(list(map(settable, subjects)), options.title).removeprefix("Figure: ")
    return f"\\caption{{{escaped(text, options.math)}}}\n"


def sentence(text: str) -> str:
    """Return a text with a full stop at its end, unless it already ends a sentence."""
    return text if text.endswith((".", "?", "!")) else f"{text}."


def parameters_in_words(scenario: Scenario, of_table: bool = False) -> str:
    """Return the sentences that state the parameters behind a figure, or behind its table."""
    parameters, rest = _parameters(scenario, of_table)
    return str(_CaptionPieces("", "", parameters=parameters, rest=rest))


def _caption_of_panels(captions: Sequence[_CaptionPieces]) -> str:
    """Return one caption for several panels, which says once what they all have in common.

    Whatever is particular to a panel follows its letter.
    """

    def split(pieces: list[Sequence[str]]) -> tuple[list[str], list[list[str]]]:
        common = [text for text in pieces[0] if all(text in others for others in pieces)]
        return common, [[text for text in of_panel if text not in common] for of_panel in pieces]

    subject, subjects = split([[words.subject] for words in captions])
    promises, panel_promises = split([words.promises for words in captions])
    parameters, panel_parameters = split([words.parameters for words in captions])
    rest, panel_rest = split([words.rest for words in captions])
    panels = [
        _CaptionPieces(
            words.title, "".join(subjects[k]), panel_promises[k], panel_parameters[k], panel_rest[k]
        )
        for k, words in enumerate(captions)
    ]
    texts = [
        f"{letter(k)} {str(words) or 'As stated for all panels.'}" for k, words in enumerate(panels)
    ]
    stated = f"In all panels: {', '.join(parameters)}." if parameters else ""
    return " ".join(filter(None, (*subject, *texts, stated, *promises, *rest)))


def _pieces_of(subject: Subject) -> _CaptionPieces:
    """Return the pieces of one figure's caption, which say nothing of marks that are left out."""
    scenario, figure = subject.source, subject.figure
    if isinstance(scenario, ExplainedFigure):
        notes = [x for x in re.split(r"(?<=\.) ", figure.note) if x not in scenario.setting]
        rest = [*notes, scenario.scope, scenario.setting]
        pieces = _CaptionPieces(figure.title, sentence(figure.summary), rest=rest)
        return pieces.with_notes(scenario.notes)
    view = view_of(scenario)
    bounds = [bounds_of(scenario)[id] for id in bounds_shown(scenario) if view.guaranteed]
    unmarked = view.sweeps and "point" in subject.leave_out
    parameters, rest = _parameters(scenario, marked=not unmarked)
    rest += simulation_notes(scenario, figure)
    if view.sweeps:
        rest += _sentences_on_marks(figure)
        for place, pin in enumerate(scenario.pins, 1):
            which = f" ({place}, strongest first)" if len(scenario.pins) > 1 else ""
            changed = in_words(pin, differences(pin, scenario)) or "the same parameters"
            rest.append(f"Faint lines{which}: {changed}.")
    if isinstance(figure, LineChart):
        rest.append(rings_note(scenario, (*figure.lines, *figure.faint)))
    subject_text = view.subject(scenario)
    if "point" in subject.leave_out and isinstance(figure, LineChart):
        subject_text = subject_text.partition(" The vertical line ")[0]
    pieces = _CaptionPieces(
        figure.title, subject_text, _promises(scenario, bounds, view.sweeps), parameters, rest
    )
    # The notes describe the whole figure, so they could speak of a mark that is left out.
    if subject.leave_out:
        return pieces
    return pieces.with_notes(view.notes(scenario, drawn_of(scenario).figure))


def _parameters(
    scenario: Scenario, of_table: bool = False, marked: bool = True
) -> tuple[list[str], list[str]]:
    """Return each parameter in words, and the sentences that follow that list.

    Those sentences give the KL divergences that were computed, the formula of a bound that the user
    typed, and the chosen bounds that are left out. With `of_table`, the parameters are those behind
    the figure's table. Unless the figure has the current point `marked`, nothing is said of it.
    """
    view, drawn = view_of(scenario), drawn_of(scenario)
    chosen = (of_table and view.table_names) or view.caption_names
    if chosen is None:
        # The swept parameter is stated even if no bound reads it, since the figure marks its value.
        swept = [scenario.x_sweep.name] if view.sweeps else []
        chosen = tuple(setting_behind(scenario, drawn.shown, swept))
    names = that_matter(scenario, chosen(scenario) if callable(chosen) else chosen)
    names = [name for name in names if marked or name != scenario.x_sweep.name]
    computed = [
        f"{scenario.number(name).symbol} = {number(current_value(scenario, name))}"
        for name in KL_VALUES
        if marked and name in names and scenario[name] is None
    ]
    stated = [in_words(scenario, [name], explained=True) for name in names]
    at_this_point = f"At this point, {listed(computed)} nats." if computed else ""
    return stated, [at_this_point, typed_in_words(scenario, drawn.shown), *drawn.omissions()]


def _sentences_on_marks(chart: Figure) -> list[str]:
    """Return the sentences that explain a line chart's marks.

    They cover the vertical line and the shading, if the zoom leaves those in sight, the reference
    curves ("yardsticks"), and any curves that coincide.
    """
    if not isinstance(chart, LineChart):
        return []
    ruled = chart.rule and np.isfinite(within(chart.x, np.array(chart.rule.x)))
    shaded = chart.shading and np.any(chart.shading.y < chart.y.range[1])
    whose = "Bounds in full colour" if chart.faint else "Bounds"
    sentences = (
        "The vertical line marks that point." if ruled else "",
        f"{whose} are vacuous in the shaded region." if shaded else "",
        *about_yardsticks(chart),
        coincidences(chart),
    )
    return [text for text in sentences if text]


def _promises(scenario: Scenario, bounds: list[Bound], along_sweep: bool) -> list[str]:
    """Return a sentence for each kind of guarantee, which names the bounds that give it.

    With `along_sweep`, the guarantees are judged over the whole x axis, and not only at the current
    point. A last sentence names any bounds that were derived here, and not taken from the papers.
    """
    sentences = []
    for kind, (singular, plural, words) in _PROMISES.items():
        group = [bound for bound in bounds if kind in promises(bound, scenario, along_sweep)]
        has_delta = kind in (Promise.PROBABILITY, Promise.CLAIMED)
        if has_delta and problem_of(scenario) and not view_of(scenario).per_draw:
            read = inputs_read(scenario, [bound.id for bound in group])
            if expected := [text for text, names in _EXPECTED.items() if read.intersection(names)]:
                verb = "are" if group[1:] else "is"
                words += f", and {verb} evaluated at the expected {listed(expected)}"
        if group:
            labels = listed([bound.label for bound in group])
            subject, verb = ("The bounds", plural) if group[1:] else ("The bound", singular)
            sentences.append(f"{subject} {labels} {verb} {words}.")
    if derived := [bound.label for bound in bounds if bound.is_derived or bound.source is DERIVED]:
        sentences.append(f"The papers do not give {listed(derived)}, which this project derives.")
    return sentences
