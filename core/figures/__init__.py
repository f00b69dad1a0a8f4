"""Descriptions of figures, and the renderers that turn a description into an output.

`description` says what a figure shows, as plain data. `screen` draws it with Plotly, `paper` draws
it with Matplotlib, and `csv_renderer` writes its numbers. The renderers share the geometry in
`axes` and `cells`, and the colours in `style`. `print_options` holds an export's size and font.
"""
