"""Cutting a series into segments. Costs and searches know nothing of each other's insides."""

from cbdtw_core.segmentation.costs import COSTS
from cbdtw_core.segmentation.cutter import SEGMENTERS, Cutter, whole
from cbdtw_core.segmentation.result import Segmentation

__all__ = ["COSTS", "SEGMENTERS", "Cutter", "Segmentation", "whole"]
