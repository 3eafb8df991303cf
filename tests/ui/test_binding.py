from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from cbdtw_core.ui.widgets import binding

    state = st.session_state
    binding.begin_run("page")
    st.slider(
        "Count", 1, 50, **binding.bound("count", state.get("chosen", 20), lambda k: state.update(chosen=k))
    )
    if "chosen" not in state:
        binding.end_run()


def test_a_value_is_repeated_until_the_browser_has_it_and_never_over_a_drag():
    app = AppTest.from_function(page, default_timeout=30).run()
    # A browser that has yet to draw the slider says nothing of it.
    app._run(WidgetStates())
    assert app.slider[0].proto.set_value and app.slider[0].proto.value == [20]
    # Each step cuts the last one's run short.
    for step in (7, 8):
        app.slider[0].set_value(step).run()
        assert app.session_state.chosen == step and not app.slider[0].proto.set_value
