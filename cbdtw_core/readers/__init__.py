"""Files, folders, archives and bundled samples, read into Series and Datasets.

Importing this package is cheap: pandas, SciPy, pyarrow and pooch load when a file first needs them.
"""

from cbdtw_core.readers.files import Source
from cbdtw_core.readers.options import ReadOptions
from cbdtw_core.readers.pen import write_svc2004
from cbdtw_core.readers.reading import read_dataset, read_series
from cbdtw_core.readers.samples import SAMPLES, Sample, load_sample, process_changes
from cbdtw_core.series import ROLES

__all__ = [
    "ROLES",
    "SAMPLES",
    "ReadOptions",
    "Sample",
    "Source",
    "load_sample",
    "process_changes",
    "read_dataset",
    "read_series",
    "write_svc2004",
]
