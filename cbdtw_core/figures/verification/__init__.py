"""The evidence in a case, and the curves of a trial."""

from typing import Any

from plotly.graph_objects import Figure

from cbdtw_core.analyses.verification import Case, Trial
from cbdtw_core.base.errors import InputError
from cbdtw_core.figures import groups
from cbdtw_core.figures.verification.cases import (
    bands_figure,
    lifts_figure,
    references_figure,
    scores_figure,
)
from cbdtw_core.figures.verification.replay import replay_figure
from cbdtw_core.figures.verification.trials import det_figure, tippett_figure

__all__ = [
    "bands_figure",
    "det_figure",
    "lifts_figure",
    "plot",
    "references_figure",
    "replay_figure",
    "scores_figure",
    "tippett_figure",
]


def plot(result: object) -> Figure:
    results: list[Any] = list(result) if isinstance(result, list | tuple) else [result]
    if all(isinstance(each, Case) for each in results):
        return groups.plot(results[0].departure) if len(results) == 1 else scores_figure(results)
    if all(isinstance(each, Trial) for each in results):
        return det_figure(results)
    raise InputError("There is no figure for this. Pass one or more Cases, or one or more Trials.")
