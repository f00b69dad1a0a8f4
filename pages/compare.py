"""`/`: the bounds against the true loss."""

from .common import controls, curves_page, environment
from .common.state import PageState


def render() -> None:
    curves_page.render("compare", _sidebar)


def _sidebar(state: PageState) -> None:
    environment.preset_menu(state)
    for name in ("n", "m", "delta", "c1", "c2", "alpha"):
        controls.slider(state, name)
    environment.kl_controls(state)
    if "chromatic" in state.scenario.bounds:
        controls.slider(state, "chi_tasks")
        controls.slider(state, "chi_samples")
    controls.typing_switch(state)
    environment.task_controls(state)
