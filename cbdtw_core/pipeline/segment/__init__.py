"""Cutting a series into segments. Costs and searches know nothing of each other's insides."""

from cbdtw_core.pipeline.segment.costs import COSTS
from cbdtw_core.pipeline.segment.cutter import SEGMENTERS, Cutter, Cutting, whole
from cbdtw_core.pipeline.segment.result import Segmentation
from cbdtw_core.pipeline.segment.together import cut_each

__all__ = ["COSTS", "SEGMENTERS", "Cutter", "Cutting", "Segmentation", "cut_each", "whole"]
