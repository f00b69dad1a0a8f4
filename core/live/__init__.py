"""Curves at many positions of a slider, which the browser paints without running any formula.

A frame is the curves at one position. Three things use frames: a drag in the dashboard
(`dragging`), an exported HTML file (`html_export`) and the static site (`core/site/`). All three
write them in the one format of `encoding`, and `withFrame` in `assets/chart/frames.js` applies them
to a chart. `payloads` has the JSON of the whole figure to which a frame is applied.
"""
