"""Navigation and page set-up. Run it with `metabounds` or `streamlit run app.py`."""

from types import ModuleType

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.assets import ASSETS, asset_text
from pages import (
    classification,
    compare,
    coverage,
    dependence,
    formulas,
    gibbs,
    lessons,
    regimes,
    regression,
    supersample,
    tightness,
)
from pages.common.chart import plotly_route
from pages.common.state import OPEN_NEXT

_GROUPS = {
    "Explore": (compare, formulas, tightness, regimes),
    "Understand": (coverage, supersample, gibbs, dependence),
    "Train": (classification, regression),
    "Teach": (lessons,),
}
_LOGO = asset_text("logo.svg")


def _page(module: ModuleType) -> StreamlitPage:
    id = module.__name__.removeprefix("pages.")
    return st.Page(module.render, title=id.title(), url_path=id, default=id == "compare")


def main() -> None:
    st.set_page_config(page_icon=ASSETS / "logo.svg", layout="wide")
    st.logo(_LOGO)
    st.html(ASSETS / "page.css")
    groups = {name: list(map(_page, modules)) for name, modules in _GROUPS.items()}
    pages = {page.title.lower(): page for group in groups.values() for page in group}
    current = st.navigation(groups, position="top")
    if wanted := st.session_state.pop(OPEN_NEXT, None):
        st.switch_page(pages[wanted])
    current.run()


app = st.App(main, routes=[plotly_route()])
