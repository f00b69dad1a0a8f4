"""The baseline for `repaint.py`: the chart of `/` and its slider for δ, and nothing else."""

import sys
from pathlib import Path

import streamlit as st

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from core import figure
from pages.common import controls
from pages.common.chart import chart, plotly_route
from pages.common.state import PageState


def main():
    st.set_page_config(layout="wide")
    state = PageState.stored("compare")
    with st.sidebar:
        controls.slider(state, "delta")
    chart(state, figure(state.scenario), "curves", "480px")


app = st.App(main, routes=[plotly_route()])
