"""A result goes in and a plotly Figure comes out. Nothing here knows of Streamlit."""
