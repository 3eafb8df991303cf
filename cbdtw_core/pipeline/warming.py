"""Runs the kernels on a little data, so that they are compiled or loaded before anyone waits for them."""

import numpy as np

from cbdtw_core.base.settings import Settings
from cbdtw_core.data.series import Series
from cbdtw_core.pipeline.fit import Fit
from cbdtw_core.pipeline.pieces import Pieces
from cbdtw_core.pipeline.segment import SEGMENTERS

_SERIES = [
    Series(values, label=str(k % 2))
    for k, values in enumerate(np.random.default_rng(0).normal(size=(12, 40, 3)))
]
_SETTINGS = Settings(measure="cbdtw")


def align() -> None:
    Fit.of(_SERIES[:2], _SETTINGS).align(*_SERIES[:2])


def everything() -> None:
    align()
    fit = Fit.of(_SERIES, _SETTINGS)
    stack = fit.stack(_SERIES)
    fit.distances(stack, stack)
    Fit.of(_SERIES, Settings(learn=True))
    Pieces(_SERIES[:1], _SETTINGS.but(cost="q", segments=2)).segment(_SERIES[0])
    for segmenter in SEGMENTERS:
        Pieces(_SERIES[:1], _SETTINGS.but(segmenter=segmenter, segments=2)).segment(_SERIES[0])
