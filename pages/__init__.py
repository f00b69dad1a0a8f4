"""All Streamlit code: one module a page."""
