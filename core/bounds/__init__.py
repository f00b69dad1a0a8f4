"""Formulas on numbers, and the catalogue that describes them."""
