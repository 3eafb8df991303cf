"""From recorded series to the numbers that are compared: one grid, channels, smoothing, differencing, scaling."""

from cbdtw_core.pipeline.prepare.preparation import Preparation, Steps
from cbdtw_core.pipeline.prepare.prepared import Prepared
from cbdtw_core.pipeline.prepare.resampling import resample, resampled_breaks

__all__ = ["Preparation", "Prepared", "Steps", "resample", "resampled_breaks"]
