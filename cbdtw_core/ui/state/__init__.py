"""What belongs to one visitor. Plain Python: nothing here knows of Streamlit."""
