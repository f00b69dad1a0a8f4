"""Navigation and page set-up. Run it with `metabounds` or `streamlit run app.py`."""

import streamlit as st

from core.assets import ASSETS, asset_text
from pages import compare, formulas, lessons
from pages.common.chart import plotly_route
from pages.common.view_settings import OPEN_NEXT

_PAGES = {"compare": compare.render, "formulas": formulas.render, "lessons": lessons.render}
_LOGO = asset_text("logo.svg")


def main() -> None:
    st.set_page_config(page_icon=ASSETS / "logo.svg", layout="wide")
    st.logo(_LOGO)
    st.html(ASSETS / "page.css")
    pages = {
        id: st.Page(render, title=id.title(), url_path=id, default=id == "compare")
        for id, render in _PAGES.items()
    }
    current = st.navigation(list(pages.values()), position="top")
    if wanted := st.session_state.pop(OPEN_NEXT, None):
        st.switch_page(pages[wanted])
    current.run()


app = st.App(main, routes=[plotly_route()])
