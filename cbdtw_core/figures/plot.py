"""The app's own figure for a result."""

from collections.abc import Callable
from math import inf
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from cbdtw_core.analyses.classification import Explanation
from cbdtw_core.analyses.groups import Departure, Groups, Typical
from cbdtw_core.analyses.recordings import Changes, Match, Matches
from cbdtw_core.analyses.retrieval import Retrieval
from cbdtw_core.analyses.verification import Case, Trial
from cbdtw_core.base.errors import InputError
from cbdtw_core.data.dataset import Dataset, as_series
from cbdtw_core.data.series import Series
from cbdtw_core.figures import groups, recordings, verification
from cbdtw_core.figures.alignment import alignment_figure
from cbdtw_core.figures.retrieval import recall_precision_figure
from cbdtw_core.figures.segments import segments_figure
from cbdtw_core.figures.series import series_figure
from cbdtw_core.pipeline.alignment import Alignment
from cbdtw_core.pipeline.segment import Segmentation

_ALONE: dict[type, Callable[[Any], Figure]] = {
    Alignment: alignment_figure,
    Explanation: lambda explanation: alignment_figure(explanation.alignment),
    **dict.fromkeys((Typical, Departure, Groups), groups.plot),
    **dict.fromkeys((Changes, Match, Matches), recordings.plot),
}
_TOGETHER: dict[type, tuple[Callable[[list[Any]], Figure], float]] = {
    Series: (series_figure, 2),
    Segmentation: (segments_figure, 2),
    Retrieval: (recall_precision_figure, inf),
    Typical: (groups.plot, inf),
    Case: (verification.plot, inf),
    Trial: (verification.plot, inf),
    Match: (recordings.plot, inf),
}
"""What can be drawn side by side, and how many."""


def plot(result: object) -> Figure:
    for kind, draw in _ALONE.items():
        if isinstance(result, kind):
            return draw(result)
    results = list(result) if isinstance(result, list | tuple | Dataset) else [result]
    for kind, (draw_all, most) in _TOGETHER.items():
        if 0 < len(results) <= most and all(isinstance(each, kind) for each in results):
            return draw_all(results)
    if isinstance(result, np.ndarray) or hasattr(result, "columns"):
        return series_figure([as_series(result)])
    raise InputError(
        f"There is no figure for this {type(result).__name__}. Pass one result, one or two Series or "
        "Segmentations, or a list of Retrievals, Typicals, Cases, Trials or Matches."
    )
