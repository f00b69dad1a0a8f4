"""All of the dashboard's Streamlit code. The numbers, figures and sentences come from `core/`.

Each module such as `compare.py` is one page, whose `render` function `app.py` calls. Streamlit runs
it from the top after every click, right after the clicked control's callback. A page fills in one
of the `layouts/` with `widgets/`. `sync/` and `state/` remember what must last between those runs,
and `routes/` answers the browser's requests that need no run, such as those during a drag.
"""
