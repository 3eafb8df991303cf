"""Compiling the kernels before a visitor has to wait for them one at a time."""

from threading import Timer

import numpy as np
import streamlit as st

import cbdtw_core as cb
from cbdtw_core.segmentation import SEGMENTERS

_SERIES = list(np.random.default_rng(0).normal(size=(8, 40, 3)))


@st.cache_resource(
    show_spinner="Compiling for this computer. That takes some seconds, on the first start only."
)
def ensure() -> None:
    """Get ready what the first page needs, and the rest in the background once that page is drawn."""
    cb.align(_SERIES[0], _SERIES[1])
    later = Timer(2, _the_rest)
    later.daemon = True
    later.start()


def _the_rest() -> None:
    cb.pairwise(_SERIES)
    for segmenter in SEGMENTERS:
        cb.segment(_SERIES[0], cb.Settings(segmenter=segmenter, segments=2))
