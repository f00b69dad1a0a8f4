"""A figure's caption, which states every parameter."""

from collections.abc import Sequence

import numpy as np

from ..bounds.bound import Bound
from ..bounds.catalogue import BOUNDS
from ..evaluation import current_value
from ..figures.axes import within
from ..figures.description import Figure, LineChart
from ..scenario import Scenario
from ..views import bounds_shown, figure, view_of
from ..views.captions import coincidences
from ..views.promises import Promise, promise
from ..views.setting import differences, setting_names, stated
from ..wording import listed, number

_PROMISES = {
    Promise.PROBABILITY: "With probability 1 − δ",
    Promise.CLAIMED: "Claimed to hold with probability 1 − δ",
    Promise.AVERAGE: "On average over training sets",
    Promise.WHAT_IF: "What-if, with no guarantee for this learner",
    Promise.ASSUMES_INDEPENDENCE: "Assuming independence, with no guarantee for χ above 1",
    Promise.HINDSIGHT: "Tuned in hindsight, with no guarantee",
}


def caption(scenario: Scenario) -> str:
    view = view_of(scenario)
    bounds = [BOUNDS[id] for id in bounds_shown(scenario) if view.guaranteed]
    sentences = [
        view.subject(scenario),
        *_promises(scenario, bounds, view.sweeps),
        parameters(scenario),
    ]
    if view.sweeps:
        sentences += _marks(figure(scenario))
        for place, ghost in enumerate(scenario.ghosts, 1):
            which = f" ({place}, strongest first)" if len(scenario.ghosts) > 1 else ""
            changed = stated(ghost, differences(ghost, scenario)) or "the same parameters"
            sentences.append(f"Faint lines{which}: {changed}.")
    return _titled(scenario, " ".join(sentences))


def parameters(scenario: Scenario) -> str:
    chosen = view_of(scenario).stated
    names: Sequence[str] = (chosen(scenario) if callable(chosen) else chosen) or setting_names(
        scenario
    )
    names = [name for name in names if name != "concentration" or scenario.prior == "learned"]
    text = f"Parameters: {stated(scenario, names, explained=True)}."
    computed = [
        f"{scenario.number(name).symbol} = {number(current_value(scenario, name))}"
        for name in ("kl_env", "kl_task")
        if name in names and scenario[name] is None
    ]
    return f"{text} At this point {listed(computed)} nats." if computed else text


def _marks(chart: Figure) -> list[str]:
    """Only those that the zoom leaves in sight."""
    if not isinstance(chart, LineChart):
        return []
    ruled = chart.rule and np.isfinite(within(chart.x, np.array(chart.rule.x)))
    shaded = chart.region and np.any(chart.region.y < chart.y.range[1])
    whose = "Bounds in full colour" if chart.ghosts else "Bounds"
    found = (
        "The vertical line marks that point." if ruled else "",
        f"{whose} are vacuous in the shaded region." if shaded else "",
        coincidences(chart),
    )
    return [text for text in found if text]


def _titled(scenario: Scenario, text: str) -> str:
    """After a word of ours, so that no title can start a spreadsheet's formula."""
    return f"Figure: {scenario.title.removesuffix('.')}. {text}" if scenario.title else text


def _promises(scenario: Scenario, bounds: list[Bound], along_sweep: bool) -> list[str]:
    sentences = []
    for kind, words in _PROMISES.items():
        group = [bound for bound in bounds if promise(bound, scenario, along_sweep) is kind]
        twice = [bound.label for bound in group if bound.spends_delta_twice]
        proved = (
            f" (1 − 2δ as proved for {listed(twice)})"
            if twice and kind is Promise.PROBABILITY
            else ""
        )
        if (
            kind is Promise.PROBABILITY
            and scenario.environment
            and "draws" not in scenario.parameters
        ):
            words += ", evaluated at the expected training loss and KL values"
        if group:
            sentences.append(f"{words}: {listed([bound.label for bound in group])}{proved}.")
    return sentences
