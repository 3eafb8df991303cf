"""From recorded series to the numbers that are compared: channels, smoothing, differencing, scaling."""

from cbdtw_core.prepare.preparation import Preparation, Prepared
from cbdtw_core.prepare.resampling import resample

__all__ = ["Preparation", "Prepared", "resample"]
