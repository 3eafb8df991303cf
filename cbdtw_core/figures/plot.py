"""The app's own figure for a result."""

from importlib import import_module
from typing import Any

from plotly.graph_objects import Figure

from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.series import Series
from cbdtw_core.figures.alignment import alignment_figure
from cbdtw_core.figures.retrieval import recall_precision_figure
from cbdtw_core.figures.segments import segments_figure
from cbdtw_core.figures.series import series_figure
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.segment import Segmentation


def plot(result: object) -> Figure:
    results: list[Any] = list(result) if isinstance(result, list | tuple) else [result]
    for area in ("groups", "verification", "recordings"):
        if results and f".analyses.{area}" in type(results[0]).__module__:
            return import_module(f"cbdtw_core.figures.{area}").plot(result)
    if isinstance(result, Alignment):
        return alignment_figure(result)
    if len(results) in (1, 2) and all(isinstance(each, Segmentation) for each in results):
        return segments_figure(results)
    if len(results) in (1, 2) and all(isinstance(each, Series) for each in results):
        return series_figure(results)
    if results and all(isinstance(each, Retrieval) for each in results):
        return recall_precision_figure(results)
    raise InputError(
        f"There is no figure for this {type(result).__name__}. "
        "Pass an Alignment, one or two Segmentations, or one or more Retrievals."
    )
