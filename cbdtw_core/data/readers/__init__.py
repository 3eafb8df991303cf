"""Files, folders and archives, read into Series and Datasets.

Importing this package is cheap: pandas, SciPy and pyarrow load when a file first needs them.
"""

from cbdtw_core.data.readers.pen import write_svc2004
from cbdtw_core.data.readers.previews import preview
from cbdtw_core.data.readers.reading import read_dataset, read_series

__all__ = ["preview", "read_dataset", "read_series", "write_svc2004"]
