from .analyses.retrieval import Index, Neighbour, Retrieval, evaluate, sweep
from .api import align, distance, pairwise, plot, segment
from .base.errors import InputError
from .base.settings import Settings
from .data.dataset import Dataset
from .data.readers import read_dataset, read_series, write_svc2004
from .data.samples import SAMPLES, load_sample
from .data.series import Series
from .pipeline.alignment import Alignment
from .pipeline.measures import MEASURES
from .pipeline.segment import Segmentation

__version__: str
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
