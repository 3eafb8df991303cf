"""The app's entry point: `streamlit run app.py`."""

from cbdtw_core.ui import navigation

navigation.run()
