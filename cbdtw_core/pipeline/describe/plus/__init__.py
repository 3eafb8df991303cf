"""CbDTW+: segments described by place, direction and correlation, and series by their overall character."""

from cbdtw_core.pipeline.describe.plus.description import Plus

__all__ = ["Plus"]
