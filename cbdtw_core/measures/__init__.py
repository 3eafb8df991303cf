"""The measures: one pipeline, and one table of the choices that tell them apart."""

from cbdtw_core.measures.alignment import Alignment
from cbdtw_core.measures.fit import Fit
from cbdtw_core.measures.table import MEASURES

__all__ = ["MEASURES", "Alignment", "Fit"]
