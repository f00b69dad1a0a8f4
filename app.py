"""The dashboard's entry point. Run it with `metabounds` or `streamlit run app.py`.

`app` is the web server, with the extra routes that the browser's scripts call. Streamlit runs
`main` again after each of a visitor's actions. Every topic in the core, and the lessons, get an
entry in the menu, which `render` in the module `pages/ID.py` draws.
"""

from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware

from metabounds.core import built_ins  # noqa: F401
from metabounds.core.files.plugins import load_handed_plugins
from metabounds.core.scenario.registry import PAGE
from metabounds.core.support.assets import ASSETS, asset_text
from metabounds.core.topics.lookup import TOPICS
from metabounds.pages.routes.live import live_route
from metabounds.pages.routes.scripts import Scripts
from metabounds.pages.startup import starting
from metabounds.pages.sync.following import following, whole_run
from metabounds.pages.sync.page_state import MENU, OPEN_NEXT, without_failing_bound
from metabounds.pages.sync.resuming import closing_route, remember, resume

load_handed_plugins()

_LOGO = asset_text("logo.svg")
# This maps each page's id to the menu that lists it.
_MENUS = {id: topic.menu for id, topic in TOPICS.items()} | {"lessons": "Teach"}
_RENDERERS = {id: import_module(f"metabounds.pages.{id}").render for id in _MENUS}


def main() -> None:
    """Draw the menu and the chosen page, once any work from before a reload has been restored."""
    st.set_page_config(page_icon=ASSETS / "logo.svg", layout="wide")
    st.logo(_LOGO)
    st.html(ASSETS / "page.css")
    pages = {
        id: st.Page(render, title=id.title(), url_path=id, default=id == PAGE.default)
        for id, render in _RENDERERS.items()
    }
    st.session_state[MENU] = pages  # Links from one page to another look their targets up here.
    groups = {menu: [pages[id] for id in pages if _MENUS[id] == menu] for menu in _MENUS.values()}
    current = st.navigation(groups, position="top")
    if next_page := st.session_state.pop(OPEN_NEXT, None):
        st.switch_page(pages[next_page])
    with whole_run(), without_failing_bound():
        if resume(current.url_path or PAGE.default):
            current.run()
            following(remember)


app = st.App(
    main,
    routes=[live_route(), closing_route()],
    middleware=[Middleware(Scripts, pages=_MENUS)],
    lifespan=starting,
)
