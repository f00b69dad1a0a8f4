"""Everything that keeps a browser tab and its Streamlit session in step."""
