"""`/formulas`: the PAC-Bayes bounds on free numbers."""

from .common import certificates, controls, curves_page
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
    curves_page.render("formulas", _sidebar, own_sections=[certificates.section])


def _sidebar(state: PageState) -> None:
    controls.typing_switch(state)
    for name in _SLIDERS:
        controls.slider(state, name)
