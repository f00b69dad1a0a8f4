"""Each kind of figure as Plotly's traces and layout."""
