"""`/formulas`: the PAC-Bayes bounds on free numbers."""

from core.views.formulas.topics import topic_of

from .common import certificates, controls, curves_page, topics
from .common.state import PageState

_SLIDERS = (
    "train_loss",
    "kl_env",
    "kl_task",
    "n",
    "m",
    "delta",
    "c1",
    "c2",
    "chi_tasks",
    "chi_samples",
)


def render() -> None:
    state = PageState.open("formulas")
    if (topic := topic_of(state.scenario.figure)) and not state.scenario.present:
        topics.render(state, topic)
    else:
        curves_page.show(state, _sidebar, own_sections=[certificates.section])


def _sidebar(state: PageState) -> None:
    topics.switch(state)
    controls.typing_switch(state)
    for name in _SLIDERS:
        controls.slider(state, name)
