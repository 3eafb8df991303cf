"""Correlation Based Dynamic Time Warping: cut series into segments, describe each by PCA, and warp them.

>>> import cbdtw_core as cb
>>> signatures = cb.load_sample("signatures")
>>> cb.align(signatures[0], signatures[1]).local.shape
(20, 20)
"""

from cbdtw_core.api import align, distance, pairwise, segment
from cbdtw_core.dataset import Dataset
from cbdtw_core.errors import InputError
from cbdtw_core.measures import MEASURES, Alignment
from cbdtw_core.plotting import plot
from cbdtw_core.readers import SAMPLES, load_sample, read_dataset, read_series, write_svc2004
from cbdtw_core.retrieval import Index, Neighbour, Retrieval, evaluate, sweep
from cbdtw_core.segmentation import Segmentation
from cbdtw_core.series import Series
from cbdtw_core.settings import Settings

__version__ = "0.1.0"
__all__ = [
    "MEASURES",
    "SAMPLES",
    "Alignment",
    "Dataset",
    "Index",
    "InputError",
    "Neighbour",
    "Retrieval",
    "Segmentation",
    "Series",
    "Settings",
    "align",
    "distance",
    "evaluate",
    "load_sample",
    "pairwise",
    "plot",
    "read_dataset",
    "read_series",
    "segment",
    "sweep",
    "write_svc2004",
]
