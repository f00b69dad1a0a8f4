"""Navigation and page set-up. Run it with `metabounds` or `streamlit run app.py`."""

import streamlit as st

from core.assets import ASSETS, asset_text
from core.page_settings import PAGES
from pages import compare, formulas
from pages.common.chart import plotly_route

_GROUPS = {"Explore": {"compare": compare.render, "formulas": formulas.render}}
_LOGO = asset_text("logo.svg")


def main() -> None:
    st.set_page_config(page_icon=ASSETS / "logo.svg", layout="wide")
    st.logo(_LOGO)
    st.html(ASSETS / "page.css")
    pages = [
        st.Page(render, title=PAGES[id].name, url_path=id, default=not PAGES[id].route)
        for group in _GROUPS.values()
        for id, render in group.items()
    ]
    st.navigation(pages, position="top").run()


app = st.App(main, routes=[plotly_route()])
