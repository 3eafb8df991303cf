"""Runs the kernels on a little data, so that they are compiled or loaded before anyone waits for them."""

import numpy as np

from cbdtw_core import api
from cbdtw_core.segmentation import SEGMENTERS
from cbdtw_core.settings import Settings

_SERIES = list(np.random.default_rng(0).normal(size=(8, 40, 3)))


def align() -> None:
    api.align(_SERIES[0], _SERIES[1])


def everything() -> None:
    align()
    api.pairwise(_SERIES)
    for segmenter in SEGMENTERS:
        api.segment(_SERIES[0], Settings(segmenter=segmenter, segments=2))
