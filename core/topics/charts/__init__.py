"""Figures that several pages share, as descriptions that `core/figures/` renders.

`curves.py` plots the bounds along one parameter, with lines from `measures.py`. `parts.py` draws
them as stacked bars, and `bound_views.py` adds the words to both figures. `guarantees.py` makes the
legends and marks that tell the kinds of guarantee apart.
"""
