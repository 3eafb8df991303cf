"""Compiling the kernels before a visitor has to wait for them one at a time."""

from threading import Event, Timer

import streamlit as st

from cbdtw_core.analyses import warming

_done = Event()


def is_done() -> bool:
    return _done.is_set()


@st.cache_resource(
    show_spinner="Compiling for this computer. That takes some seconds, on the first start only."
)
def ensure() -> None:
    """Get ready what the first page needs, and the rest in the background once that page is drawn."""
    warming.align()
    _done.set()
    later = Timer(2, warming.everything)
    later.daemon = True
    later.start()
