"""From recorded series to the numbers that are compared: channels, smoothing, differencing, scaling."""

from cbdtw_core.pipeline.prepare.preparation import Preparation, Prepared, Steps
from cbdtw_core.pipeline.prepare.resampling import resample

__all__ = ["Preparation", "Prepared", "Steps", "resample"]
