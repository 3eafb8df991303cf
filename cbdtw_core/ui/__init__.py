"""The Streamlit widgets, state and caches that the pages share."""
