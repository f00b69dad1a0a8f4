"""The baseline for `first_visit.py`: the chart of `/` and its slider for δ, and nothing else."""

import streamlit as st
from starlette.middleware import Middleware

from metabounds.core import figure
from metabounds.pages.routes.live import live_route
from metabounds.pages.routes.scripts import Scripts
from metabounds.pages.sync.page_state import PageState
from metabounds.pages.widgets import controls
from metabounds.pages.widgets.chart import chart


def main():
    """Draw the chart of the default setting, and one slider."""
    st.set_page_config(layout="wide")
    state = PageState.stored("compare")
    with st.sidebar:
        controls.slider(state, "delta")
    chart(state, figure(state.scenario), "curves", "480px")


app = st.App(main, routes=[live_route()], middleware=[Middleware(Scripts)])
