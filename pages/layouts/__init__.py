"""Arrangements of widgets into whole pages, and into large sections of a page.

A page's module chooses a layout, and passes it the functions that draw what is particular to that
page, such as its sidebar. `figures_page` serves most pages, `training_page` those that train a
network, and `presentation` the full-screen mode. The other modules each serve one page. Many
containers have a `key` only because Streamlit makes it a CSS class, which `assets/` then styles.
"""
